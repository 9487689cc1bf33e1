// Changes and histories treat the state as a tree, so they cannot say that two paths hold one object, as when an actor
// is in a list and in a scheduler. A step lists those paths beside its changes, and a replay joins them up again.
import { putKey } from '../../values/change.ts';
import { identical } from '../../values/equal.ts';
import { isObject, kindOf } from '../../values/kind.ts';
import { childAt, entriesOf, type Path, type PathKey } from '../../values/path.ts';
import { contentsOf, refill } from './containers.ts';

interface Place {
  key: PathKey;
  parent: Place | undefined;
}

/** No path can name a key that is an object, so a Map or a Set is taken as the list that `contentsOf` gives. */
function isCollection(value: unknown): boolean {
  const kind = kindOf(value);
  return kind === 'map' || kind === 'set';
}

/** For each object that stands at several places of a bare state, the paths of those places. */
export function sharedPaths(state: object): Path[][] {
  const firsts = new Map<object, Place | undefined>([[state, undefined]]);
  const groups = new Map<object, Path[]>();
  // A Map visits what is added to it on the way.
  for (const [target, parent] of firsts) {
    const kind = kindOf(target);
    if (kind === 'typed') continue;
    for (const [key, child] of entriesOf(isCollection(target) ? contentsOf({ kind, target }) : target)) {
      if (!isObject(child)) continue;
      if (!firsts.has(child)) firsts.set(child, { key, parent });
      else {
        if (!groups.has(child)) groups.set(child, [pathTo(firsts.get(child))]);
        groups.get(child)!.push(pathTo({ key, parent }));
      }
    }
  }
  return [...groups.values()];
}

function pathTo(place: Place | undefined): Path {
  const path: PathKey[] = [];
  for (let link = place; link; link = link.parent) path.push(link.key);
  return path.reverse();
}

/**
 * Makes the paths of each group hold one object, in a state that shares nothing yet. It changes no value: a path that
 * is missing or holds something else is left alone, and the first such one is returned.
 */
export function joinPaths(state: object, groups: readonly (readonly Path[])[]): Path | undefined {
  const lists = new Map<unknown, unknown[]>();
  const opened = (value: unknown): unknown => {
    if (!isCollection(value)) return value;
    if (!lists.has(value)) lists.set(value, contentsOf({ kind: kindOf(value), target: value as object }));
    return lists.get(value);
  };
  const find = (path: Path): unknown => path.reduce((parent, key) => childAt(opened(parent), key), state);
  let misfit: Path | undefined;
  for (const [first = [], ...others] of groups) {
    const object = find(first);
    for (const path of others) {
      if (path.length === 0 || !isObject(object) || !identical(object, find(path))) misfit ??= path;
      else putKey(opened(find(path.slice(0, -1))) as object, path.at(-1), object);
    }
  }
  for (const [target, contents] of lists) refill({ kind: kindOf(target), target: target as object }, contents);
  return misfit;
}
