/** A command or an effect, with a payload of unknown shape. */
export interface Tagged {
  readonly type: string;
  readonly [field: string]: unknown;
}

/** One call to the generator. For `pick` and `shuffle`, `args` is the list's length and `result` is in indexes. */
export interface Roll {
  method: 'u32' | 'float' | 'int' | 'chance' | 'pick' | 'shuffle';
  args: number[];
  result: number | boolean | number[];
  forced?: true;
}

export function isTagged(value: unknown): value is Tagged {
  return typeof value === 'object' && value !== null && typeof (value as Tagged).type === 'string';
}

/** The part of an effect's type before its first dot, or the whole of a type that has none. */
export function domainOf(type: string): string {
  const dot = type.indexOf('.');
  return dot < 0 ? type : type.slice(0, dot);
}
