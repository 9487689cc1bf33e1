import type { Change } from '../values/change.ts';
import { encode } from '../values/encode.ts';
import type { Call, Header, Step, StepError } from './step.ts';

export const FORMAT = 'vera-trace';
export const VERSION = 1;

// Every object here is rebuilt field by field, so that equal steps give equal bytes however they were put together.
// `JSON.stringify` leaves out the fields that are `undefined`.

/** A trace's first line, without its line break. */
export function encodeHeader({ game, seed, generator, rng, dispatches, imported, state }: Header): string {
  const fields = { format: FORMAT, version: VERSION, game, seed, generator, rng, dispatches, imported };
  return JSON.stringify({ ...fields, state: encode(state) });
}

/** A step's line, without its line break. */
export function encodeStep(step: Step): string {
  const { turn, rng, command, edit, forced, rejected, error, unmet, calls, effects } = step;
  return JSON.stringify({
    turn,
    rng,
    command: optional(command),
    edit: edit && {
      label: edit.label,
      gap: edit.gap,
      dispatches: edit.dispatches,
      changes: edit.changes.map(encodeChange),
    },
    forced: optional(forced),
    rejected,
    error: error && encodeError(error),
    unmet: unmet?.map(({ message, file, line, expected, actual, nearest }) => ({
      message,
      file,
      line,
      expected,
      actual,
      nearest,
    })),
    calls: calls.map(encodeCall),
    effects: effects.map(({ effect, call, changes }) => ({
      effect: encode(effect),
      call,
      changes: changes.map(encodeChange),
    })),
  });
}

function optional(value: unknown): unknown {
  return value === undefined ? undefined : encode(value);
}

function encodeChange({ op, path, before, after, at }: Change): unknown[] {
  if (op === 'set') return [op, encode(path), encode(before), encode(after)];
  const value = encode(op === 'insert' ? after : before);
  return at === undefined ? [op, encode(path), value] : [op, encode(path), value, at];
}

function encodeCall(call: Call): object {
  const { kind, name } = call;
  const rolls = call.rolls?.map(({ method, args, result, forced }) => ({
    method,
    args: encode(args),
    result: encode(result),
    forced,
  }));
  if (kind === 'reaction') return { kind, name, trigger: call.trigger, guessed: call.guessed, rolls };
  const { command, parent, rejected, presentation } = call;
  return { kind, name, command: optional(command), parent, rejected, rolls, presentation: optional(presentation) };
}

function encodeError({ code, message, chain, effect, call, file, line }: StepError): StepError {
  return { code, message, chain: chain.map(({ kind, name }) => ({ kind, name })), effect, call, file, line };
}
