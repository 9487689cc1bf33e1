import type { GridView, TileLook } from '../../src/core/view.ts';

// Games choose their colours for a dark ground, so the grid has one in both themes.
const [GROUND, INK] = ['#101217', '#aab2c0'];

/** The part of a grid that is in sight, in pixels from its top left corner. */
interface Sight {
  left: number;
  top: number;
  width: number;
  height: number;
  tile: number;
}

/** Draws the tiles and cells in sight, so the cost follows the pane and not the map. */
export function drawGrid(pen: CanvasRenderingContext2D, view: GridView, sight: Sight): void {
  const { left, top, width, height, tile } = sight;
  const { rows, legend = {}, light, cells = [], origin = { x: 0, y: 0 } } = view;
  const [x0, x1] = [Math.floor(left / tile), Math.ceil((left + width) / tile)];
  const [y0, y1] = [Math.floor(top / tile), Math.ceil((top + height) / tile)];
  pen.fillStyle = GROUND;
  pen.fillRect(0, 0, width, height);
  pen.translate(-left, -top);
  pen.font = `600 ${Math.round(tile * 0.82)}px "JetBrains Mono Variable", monospace`;
  pen.textAlign = 'center';
  pen.textBaseline = 'middle';

  // A colour that is not one is ignored, which must leave the default and not the last tile's.
  const fillWith = (color: string | undefined, otherwise: string): void => {
    pen.fillStyle = otherwise;
    if (color) pen.fillStyle = color;
  };
  const paint = (x: number, y: number, { glyph, color, background }: TileLook, ground?: string): void => {
    if (background ?? ground) {
      fillWith(background ?? ground, GROUND);
      pen.fillRect(x * tile, y * tile, tile, tile);
    }
    if (!glyph || glyph === ' ') return;
    fillWith(color, INK);
    pen.fillText(glyph, (x + 0.5) * tile, (y + 0.55) * tile, tile);
  };
  const inSight = rows.slice(y0, y1).map((row) => [...row.slice(0, 2 * x1)].slice(x0, x1));
  const charAt = (x: number, y: number): string => inSight[y - y0]?.[x - x0] ?? ' ';
  const lookOf = (char: string): TileLook => ({ glyph: char, ...(Object.hasOwn(legend, char) && legend[char]) });

  for (let y = y0; y < Math.min(y1, rows.length); y++) {
    inSight[y - y0]?.forEach((char, offset) => {
      paint(x0 + offset, y, lookOf(char));
      const level = Number(light?.[y]?.[x0 + offset] ?? 9);
      if (!(level < 9)) return;
      pen.fillStyle = `rgb(16 18 23 / ${0.8 * (1 - level / 9)})`;
      pen.fillRect((x0 + offset) * tile, y * tile, tile, tile);
    });
  }
  for (const cell of cells) {
    const [x, y] = [cell.x - origin.x, cell.y - origin.y];
    if (x < x0 || x >= x1 || y < y0 || y >= y1) continue;
    paint(x, y, cell, cell.glyph ? (lookOf(charAt(x, y)).background ?? GROUND) : undefined);
  }
}
