import { clone } from '../values/clone.ts';
import { decode } from '../values/encode.ts';
import { isObject, ValueError, type Fields } from '../values/kind.ts';
import { parsePath } from '../values/parse-path.ts';
import type { Path } from '../values/path.ts';
import type { YamlValue } from './document.ts';
import type { Placed } from './model.ts';

/** What `read` makes of a value, with its line. A key that was left out gives nothing. */
export function placed<T>(yaml: YamlValue | undefined, read: (yaml: YamlValue) => T): Placed<T> | undefined {
  return yaml && { value: read(yaml), at: yaml.at };
}

/** Game data or a pattern, in which the tags of a trace file stand for what YAML lacks. */
export function dataOf(yaml: YamlValue): unknown {
  // Copied, since decoding writes, and an alias may give the same object to another step.
  return isObject(yaml.value) ? orRefuse(yaml, () => decode(clone(yaml.value))) : yaml.value;
}

export function pathOf(text: string, yaml: YamlValue): Path {
  const path = orRefuse(yaml, () => parsePath(text));
  return path.length > 0 ? path : yaml.refuse('The path is empty. Write one like player.hp.');
}

/** A command or a pattern for an effect, for which its bare type may stand. */
export function taggedOf(yaml: YamlValue): Fields {
  const usage = 'a type, or fields such as { type: Attack, x: 5 }';
  if (typeof yaml.value === 'string') return { type: yaml.text(usage) };
  for (const [key, field] of yaml.entries(usage)) if (key === 'type') field.text('a name');
  return dataOf(yaml) as Fields;
}

function orRefuse<T>(yaml: YamlValue, read: () => T): T {
  try {
    return read();
  } catch (error) {
    if (!(error instanceof ValueError)) throw error;
    yaml.refuse(`${error.message[0]!.toUpperCase()}${error.message.slice(1)}.`);
  }
}
