import type { GridCell, Shape, View, ZoneItem } from '../core/view.ts';

/** Everything in a view that may be clicked, but for its stats. */
export function itemsOf<Command>(
  view: View<Command> | undefined,
): readonly (GridCell<Command> | ZoneItem<Command> | Shape<Command>)[] {
  if (view?.kind === 'zones') return view.zones.flatMap(({ items }) => items);
  return (view?.kind === 'shapes' ? view.shapes : view?.cells) ?? [];
}

/** Each path that a view names, once. */
export function pathsOf(view: View): string[] {
  const paths = [...itemsOf(view), ...(view.stats ?? [])].map(({ path }) => path);
  return [...new Set(paths.filter((path) => typeof path === 'string'))];
}
