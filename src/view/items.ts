import type { GridCell, Shape, View, ZoneItem } from '../core/view.ts';
import { identical } from '../values/equal.ts';

/** Everything in a view that may be clicked, but for its stats. */
export function itemsOf<Command>(
  view: View<Command> | undefined,
): readonly (GridCell<Command> | ZoneItem<Command> | Shape<Command>)[] {
  if (view?.kind === 'zones') return view.zones.flatMap(({ items }) => items);
  return (view?.kind === 'shapes' ? view.shapes : view?.cells) ?? [];
}

/** `view`, in which each shape that is just as it was in `before` is that same object. */
export function sharingShapes<Command>(
  before: View<Command> | undefined,
  view: View<Command> | undefined,
): View<Command> | undefined {
  if (before?.kind !== 'shapes' || view?.kind !== 'shapes') return view;
  const { shapes } = before;
  return { ...view, shapes: view.shapes.map((shape, i) => (identical(shapes[i], shape) ? shapes[i]! : shape)) };
}

/** Each path that a view names, once. */
export function pathsOf(view: View): string[] {
  const paths = [...itemsOf(view), ...(view.stats ?? [])].map(({ path }) => path);
  return [...new Set(paths.filter((path) => typeof path === 'string'))];
}
