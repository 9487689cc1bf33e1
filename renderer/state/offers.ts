// What the game offers to send: its moves, and the items of its view that carry a command.
import type { Scene } from '../../src/server/api.ts';
import { formatValue } from '../../src/values/format.ts';
import { itemsOf } from '../../src/view/items.ts';

/** What tells one item of a view from the others, wherever it stands. Its figures and colours may change. */
export function itemKey(item: {
  label?: unknown;
  x?: unknown;
  y?: unknown;
  command?: unknown;
  part?: unknown;
  path?: unknown;
}): string {
  return formatValue([item.label, item.x, item.y, item.command ?? item.part ?? item.path], Infinity);
}

export function moveKey(move: unknown): string {
  return formatValue(move, Infinity);
}

/** Whether a scene has a move or an item with this key. A move that may be among those left out counts. */
export function isOffered({ moves, moveCount, view }: Scene, key: string, as: 'move' | 'item'): boolean {
  if (as === 'move') return moveCount > moves.length || moves.some(({ command }) => moveKey(command) === key);
  return itemsOf(view).some((item) => itemKey(item) === key);
}
