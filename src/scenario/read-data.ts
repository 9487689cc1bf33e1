import { clone } from '../values/clone.ts';
import { decode } from '../values/encode.ts';
import { isObject, ValueError, type Fields } from '../values/kind.ts';
import { parsePath } from '../values/parse-path.ts';
import type { Path } from '../values/path.ts';
import type { Spot } from './document.ts';
import type { Placed } from './model.ts';

export function placed<T>(spot: Spot, value: T): Placed<T> {
  return { value, at: spot.at };
}

/** Game data or a pattern, in which the tags of a trace file stand for what YAML lacks. */
export function dataOf(spot: Spot): unknown {
  // Copied, since decoding writes, and an alias may give the same object to another step.
  return isObject(spot.value) ? orRefuse(spot, () => decode(clone(spot.value))) : spot.value;
}

export function pathOf(text: string, spot: Spot): Path {
  const path = orRefuse(spot, () => parsePath(text));
  return path.length > 0 ? path : spot.refuse('The path is empty. Write one like player.hp.');
}

/** A command or a pattern for an effect, for which its bare type may stand. */
export function taggedOf(spot: Spot): Fields {
  const usage = 'a type, or fields such as { type: Attack, x: 5 }';
  if (typeof spot.value === 'string') return { type: spot.text(usage) };
  for (const [key, field] of spot.entries(usage)) if (key === 'type') field.text('a name');
  return dataOf(spot) as Fields;
}

function orRefuse<T>(spot: Spot, read: () => T): T {
  try {
    return read();
  } catch (error) {
    if (!(error instanceof ValueError)) throw error;
    spot.refuse(`${error.message[0]!.toUpperCase()}${error.message.slice(1)}.`);
  }
}
