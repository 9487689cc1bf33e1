/** A picture of the game as data, which the debugger draws. */
export type View<Command = unknown> = GridView<Command> | ZonesView<Command> | ShapesView<Command>;

/** What clicking a cell, a card or a shape can do. */
export interface ViewTarget<Command> {
  /** A command that the user can send from here. */
  command?: Command;
  /**
   * Some fields of a command, or a list of alternatives. Clicks add up until they make one of the game's `moves`, whose
   * fields are asked for in the order in which it lists them.
   */
  part?: Partial<Command> | readonly Partial<Command>[];
  /** The piece of state that this stands for, such as `enemies[3]`. */
  path?: string;
}

/** How a tile is drawn. Colours are CSS colours, chosen to be read on a dark ground. */
export interface TileLook {
  glyph?: string;
  color?: string;
  background?: string;
  /** Shown on hover, and read by screen readers. */
  label?: string;
}

/** A tile grid: terrain as rows of text, with cells drawn over it. */
export interface GridView<Command = unknown> {
  kind: 'grid';
  /** One string per row, one character per tile. */
  rows: readonly string[];
  /** The look of each character in `rows`. One with no entry is drawn as itself. */
  legend?: Readonly<Record<string, TileLook>>;
  /** Shaped like `rows`, with a digit per tile from `0` (dark) to `9` (fully lit). */
  light?: readonly string[];
  /** Later cells cover earlier ones. */
  cells?: readonly GridCell<Command>[];
  /** The game coordinates of the first character of the first row, for a view of part of a map. */
  origin?: { x: number; y: number };
  /** The tile to keep in sight when the grid is larger than the pane. */
  focus?: { x: number; y: number };
  stats?: readonly ViewStat[];
}

/** Something standing on a tile, in game coordinates. */
export interface GridCell<Command = unknown> extends TileLook, ViewTarget<Command> {
  x: number;
  y: number;
}

/** Named groups of cards or pieces. */
export interface ZonesView<Command = unknown> {
  kind: 'zones';
  zones: readonly { name: string; items: readonly ZoneItem<Command>[] }[];
  stats?: readonly ViewStat[];
}

/** A card or a piece. */
export interface ZoneItem<Command = unknown> extends ViewTarget<Command> {
  label: string;
  text?: string;
  /** Short figures, such as a cost or `3/2`. */
  badges?: readonly string[];
  color?: string;
  /** Drawn faint: tapped, exhausted or face down. */
  dim?: boolean;
}

/** A drawing that can be panned and zoomed, such as a hex map. Its units are the game's own, and `y` runs down. */
export interface ShapesView<Command = unknown> {
  kind: 'shapes';
  /** Later shapes cover earlier ones. */
  shapes: readonly Shape<Command>[];
  /** The area that is fitted to the pane. By default, one that holds every shape. */
  bounds?: { x: number; y: number; width: number; height: number };
  stats?: readonly ViewStat[];
}

/** A rectangle stands at its top left corner. A circle and a text stand at their centres. */
export type Shape<Command = unknown> = ShapeLook &
  ViewTarget<Command> &
  (
    | { kind: 'rect'; x: number; y: number; width: number; height: number }
    | { kind: 'circle'; x: number; y: number; radius: number }
    | { kind: 'polygon' | 'line'; points: readonly { x: number; y: number }[] }
    | { kind: 'text'; x: number; y: number; text: string; size: number }
  );

/** Colours are CSS colours, chosen to be read on a dark ground. */
interface ShapeLook {
  fill?: string;
  stroke?: string;
  /** By default, a thin line at any zoom. */
  strokeWidth?: number;
  /** Shown on hover, and read by screen readers. */
  label?: string;
}

/** A figure shown beside the picture, such as hit points. */
export interface ViewStat {
  label: string;
  value: string | number;
  path?: string;
}
