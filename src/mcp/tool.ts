import * as z from 'zod';
import type { Style } from '../report/style.ts';
import { PLAIN } from '../text/step.ts';
import { decode } from '../values/encode.ts';
import { formatValue } from '../values/format.ts';
import { fail } from '../values/user-error.ts';
import type { Context } from './context.ts';
import type { Lines } from './pages.ts';

export interface Tool<Input extends z.ZodObject = z.ZodObject> {
  description: string;
  input: Input;
  /** It changes neither a file nor the line of play. */
  readOnly?: true;
  /** It has no use for the open game, so a save is not loaded first. */
  replacesSession?: true;
  /** Lines are made only as far as they are read, so a long answer should be a generator. */
  run(context: Context, args: z.infer<Input>): Lines | Promise<Lines>;
}

/** An argument that the tool does not have is refused, so that a misspelt one is never ignored. */
export function tool<Shape extends z.ZodRawShape>(
  description: string,
  shape: Shape,
  rest: Omit<Tool<z.ZodObject<Shape, z.core.$strict>>, 'description' | 'input'>,
): Tool {
  const error = (issue: z.core.$ZodRawIssue): string | undefined =>
    issue.code === 'unrecognized_keys'
      ? `It has no argument ${formatValue(issue.keys[0])}. It takes: ${Object.keys(shape).join(', ')}.`
      : undefined;
  return { description, input: z.strictObject(shape, { error }), ...rest } as Tool;
}

export const STYLE: Style = { colors: PLAIN, option: (name) => `"${name}"` };

// Without this, each number's schema would list the largest safe integer.
const NO_MAXIMUM = { maximum: undefined };

export const whole = (least: number): z.ZodOptional<z.ZodInt> => z.int().min(least).meta(NO_MAXIMUM).optional();
export const text = z.string().optional();
export const flag = z.boolean().optional();
export const seed = z.union([z.int().min(0).meta(NO_MAXIMUM), z.string()]).optional();
export const command = z.looseObject({ type: z.string() });

/** The driver cuts every answer to a page, and reads this argument. */
export const page = { page: whole(1) };
export const moment = { step: whole(0), effect: whole(0) };

/** Refuses arguments that exclude each other. Gives the name of the one that is there, if any. */
export function oneOf<Args extends object, Name extends keyof Args & string>(
  args: Args,
  ...names: Name[]
): Name | undefined {
  const given = names.filter((name) => args[name] !== undefined && args[name] !== false);
  if (given.length > 1) fail('BAD_INPUT', `Give only one of ${given.map(STYLE.option).join(' and ')}.`);
  return given[0];
}

/** Game data from JSON, with tags for what JSON lacks. */
export function gameData<T>(json: T): T {
  // The SDK has parsed the message already, so a number this large may have been rounded on the way.
  JSON.stringify(json, (_key, value: unknown) => {
    if (Number.isInteger(value) && !Number.isSafeInteger(value))
      fail('BAD_INPUT', `${value} is too large to be an exact number. Write a bigint as {"$":"bigint","v":"DIGITS"}.`);
    return value;
  });
  return decode(json) as T;
}
