// Many games keep each card in one table, and move only its id from pile to pile.
import { childrenOf } from '../values/clone.ts';
import { idOf } from '../values/entity.ts';
import { identical } from '../values/equal.ts';
import { isObject, kindOf } from '../values/kind.ts';
import { entriesOf, type Path, type PathKey } from '../values/path.ts';
import { lookUp } from '../values/reach.ts';

const MOST_PLACES = 4;

/**
 * Where the id of the entity at `path` stands in piles. A pile is a list that holds only ids of that entity's table. If
 * they are all ids in another table too, it cannot be told which they mean, and the list is passed over.
 */
export function placesOfBareId(state: unknown, path: Path): Path[] {
  const entity = lookUp(state, path);
  const id = idOf(entity);
  if (id === undefined || path.length === 0) return [];
  const idsIn = (table: object): Set<unknown> => new Set(childrenOf(table).map(idOf));
  const own = idsIn(lookUp(state, path.slice(0, -1)) as object);
  const piles: { path: Path; ids: readonly unknown[] }[] = [];
  const otherTables: Set<unknown>[] = [];
  const at: PathKey[] = [];
  const visit = (parent: object): void => {
    const children = childrenOf(parent);
    if (Array.isArray(parent) && parent.includes(id) && parent.every((item) => own.has(item)))
      piles.push({ path: [...at, parent.indexOf(id)], ids: parent });
    if (!children.some(isObject)) return;
    if (children.some((child) => idOf(child) === id && !identical(child, entity))) otherTables.push(idsIn(parent));
    for (const [key, child] of entriesOf(parent)) {
      if (!isObject(child) || isObject(key) || kindOf(child) === 'date') continue;
      at.push(key);
      visit(child);
      at.pop();
    }
  };
  visit(state as object);
  const unmistakable = piles.filter(({ ids }) => !otherTables.some((table) => ids.every((each) => table.has(each))));
  return unmistakable.slice(0, MOST_PLACES).map((pile) => pile.path);
}
