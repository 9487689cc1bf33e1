import type { GridCell, Shape, View, ZoneItem } from '../core/view.ts';
import { identical } from '../values/equal.ts';

/** Everything in a view that may be clicked, but for its stats. */
export function itemsOf<Command>(
  view: View<Command> | undefined,
): readonly (GridCell<Command> | ZoneItem<Command> | Shape<Command>)[] {
  if (view?.kind === 'zones') return view.zones.flatMap(({ items }) => items);
  return (view?.kind === 'shapes' ? view.shapes : view?.cells) ?? [];
}

/** `view`, in which each shape or cell that is just as it was in `before` is that same object. */
export function sharingItems<Command>(
  before: View<Command> | undefined,
  view: View<Command> | undefined,
): View<Command> | undefined {
  const old = itemsOf(before);
  const shared = <Item>(items: readonly Item[]): Item[] =>
    items.map((item, i) => (identical(old[i], item) ? (old[i] as Item) : item));
  if (view?.kind === 'shapes') return { ...view, shapes: shared(view.shapes) };
  return view?.kind === 'grid' && view.cells ? { ...view, cells: shared(view.cells) } : view;
}

/** Each path that a view names, once. */
export function pathsOf(view: View): string[] {
  const paths = [...itemsOf(view), ...(view.stats ?? [])].map(({ path }) => path);
  return [...new Set(paths.filter((path) => typeof path === 'string'))];
}
