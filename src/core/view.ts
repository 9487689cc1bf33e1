/** A picture of the game as data, which the debugger draws. */
export type View<Command = unknown> = GridView<Command> | ZonesView<Command>;

/** What clicking a cell or a card can do. */
export interface ViewTarget<Command> {
  /** A command that the user can send from here. */
  command?: Command;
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

/** A figure shown beside the picture, such as hit points. */
export interface ViewStat {
  label: string;
  value: string | number;
  path?: string;
}
