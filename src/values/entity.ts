// An entity is a thing in the game, such as a card or a monster, which stays itself while its place changes.
// A trace holds only values, so an entity is known by its `id` field, else by its content. A bare id in a pile, such as
// `'ace'` or `7`, is its own content. Equal twins cannot be told apart, and two kinds of thing may use the same ids.
import { identical, sharedKind } from './equal.ts';
import { hasFields, isAtom, isObject, kindOf, type Fields } from './kind.ts';
import { childAt, entriesOf, holderOf, MISSING, valueAt, type Path, type PathKey } from './path.ts';

/** Fields that say what a thing is. Two values in different containers that disagree on one are different things. */
const NAMING_FIELDS = ['type', 'kind', 'name'];

/** An object's own `id`, if that is a primitive other than `null`. */
export function idOf(value: unknown): unknown {
  const id = isObject(value) && Object.hasOwn(value, 'id') ? (value as Fields).id : undefined;
  return isAtom(id) ? (id ?? undefined) : undefined;
}

/** What an object's naming fields hold. */
export function namesOf(value: unknown): unknown[] {
  return NAMING_FIELDS.map((name) => childAt(value, name)).filter((each) => each !== MISSING);
}

/** Whether two objects have different ids, so that one is no version of the other. */
export function strangers(a: unknown, b: unknown): boolean {
  return sharedKind(a, b) !== undefined && idOf(a) !== undefined && idOf(b) !== undefined && idOf(a) !== idOf(b);
}

/** Whether two values from versions of one container are the same entity. */
export function sameEntity(a: unknown, b: unknown): boolean {
  return idOf(a) === undefined ? identical(a, b) : Object.is(idOf(a), idOf(b));
}

/**
 * The same, for values from different containers. There an id is not enough, since monster 1 is not item 1: the two
 * must also be of one class, agree on what they are, and have most of the smaller one's fields in common.
 */
export function sameEntityElsewhere(a: unknown, b: unknown): boolean {
  if (!sameEntity(a, b)) return false;
  if (idOf(a) === undefined) return true;
  if (!sharedKind(a, b)) return false;
  const [one, other] = [a as Fields, b as Fields];
  const shared = Object.keys(one).filter((name) => name !== 'id' && Object.hasOwn(other, name));
  if (shared.some((name) => NAMING_FIELDS.includes(name) && !identical(one[name], other[name]))) return false;
  const fewest = Math.min(Object.keys(one).length, Object.keys(other).length) - 1;
  return fewest === 0 || shared.length * 2 > fewest;
}

/** Every place in a state that holds the entity. Give an object: a bare `7` would be found in every counter. */
function placesOfEntity(state: unknown, entity: object): Path[] {
  const places: Path[] = [];
  const path: PathKey[] = [];
  const visit = (parent: unknown): void => {
    if (kindOf(parent) === 'typed') return;
    for (const [key, child] of entriesOf(parent)) {
      if (!isObject(child)) continue;
      path.push(key);
      if (sameEntityElsewhere(entity, child)) places.push([...path]);
      else visit(child);
      path.pop();
    }
  };
  visit(state);
  return places;
}

/**
 * Where the value at `path` in the state `before` stands in the state `after`, following each entity on the way, into
 * another container too. It is `undefined` if one of them is gone, or cannot be told from others. The last key need
 * not exist in either state. A last key that names a field means that field, whatever it holds.
 */
export function followPath(before: unknown, after: unknown, path: Path): Path | undefined {
  let place: Path | undefined = [];
  let parent = before;
  for (const [depth, key] of path.entries()) {
    const value = childAt(parent, key);
    const isLast = depth === path.length - 1;
    const holder: unknown = place ? valueAt(after, place) : MISSING;
    let found = key;
    if (Array.isArray(parent) && Array.isArray(holder)) found = followIndex(parent, holder, key as number) ?? MISSING;
    else if (!isObject(holder)) found = MISSING;
    else if (!isLast && (!isObject(childAt(holder, key)) || isAnother(value, childAt(holder, key)))) found = MISSING;
    if (place && found !== MISSING) place = [...place, found];
    else
      place =
        Array.isArray(parent) || (!isLast && idOf(value) !== undefined) ? newPlace(before, after, value) : undefined;
    parent = value;
  }
  return place;
}

/** Games count ids up as they go, so after a change to the past the wolf's id may be a rat's. */
function isNamedAlike(a: unknown, b: unknown): boolean {
  return identical(namesOf(a), namesOf(b));
}

function isAnother(a: unknown, b: unknown): boolean {
  return idOf(a) !== undefined && (strangers(a, b) || !isNamedAlike(a, b));
}

/** Whether an object with no id has the same name as another, or else most of its fields are the same. */
function resembles(a: object, b: unknown): boolean {
  if (!sharedKind(a, b) || idOf(b) !== undefined || !isNamedAlike(a, b)) return false;
  const fields = [...entriesOf(a)];
  const same = fields.filter(([key, value]) => identical(value, childAt(b, key)));
  return namesOf(a).length > 0 || same.length * 2 > fields.length;
}

/** The one place of an entity that has left its container. A lookalike that was already in its own is not it. */
function newPlace(before: unknown, after: unknown, entity: unknown): Path | undefined {
  if (!hasFields(kindOf(entity))) return undefined;
  const holders = new Set(placesOfEntity(before, entity as object).map(holderOf));
  const places = placesOfEntity(after, entity as object).filter((place) => !holders.has(holderOf(place)));
  return places.length === 1 ? places[0] : undefined;
}

/** Where the element at `index` stands in another version of its list. The index past the end stays past the end. */
export function followIndex(before: readonly unknown[], after: readonly unknown[], index: number): number | undefined {
  if (index >= before.length) return after.length;
  const element = before[index];
  const sameLength = before.length === after.length;
  if (sameLength && !hasFields(kindOf(element)) && !isPile(before, after)) return index;

  const indexesIn = (list: readonly unknown[]): number[] =>
    list.flatMap((item, at) => (sameEntity(element, item) && isNamedAlike(element, item) ? [at] : []));
  const [twins, matches] = [indexesIn(before), indexesIn(after)];
  if (matches.length === twins.length) return matches[twins.indexOf(index)];
  if (matches.includes(index)) return index;
  if (idOf(element) !== undefined || !isObject(element)) return twins.length === 1 ? matches[0] : undefined;
  // With no id, an element whose content has changed is known only if it is much the same, and the others stand still.
  const othersStayed = sameLength && before.every((item, at) => at === index || sameEntity(item, after[at]));
  if (othersStayed && resembles(element, after[index])) return index;
  return twins.length === 1 ? matches[0] : undefined;
}

/**
 * Whether a list that kept its length holds bare ids, and is not a row of cells or scores, in which the index is what
 * counts. Ids are all different, and are strings, or else numbers of which only the order has changed.
 */
export function isPile(before: readonly unknown[], after: readonly unknown[]): boolean {
  const ids = new Set<unknown>();
  // A map of tiles is ruled out at its first pair of equal ones.
  if (before.some((item, at) => ids.add(item).size <= at) || new Set(after).size < after.length) return false;
  if (before.every((item) => typeof item === 'string')) return true;
  return before.every((item) => typeof item === 'number') && after.every((item) => ids.has(item));
}
