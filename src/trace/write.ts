import type { Change } from '../values/change.ts';
import { encode, encodeState } from '../values/encode.ts';
import { defined } from '../values/kind.ts';
import { JsonWriter } from './json-writer.ts';
import type { Call, Header, Step, StepError, Unmet } from './step.ts';

export const FORMAT = 'vera-trace';
export const VERSION = 1;

// Every object here is written field by field, so that equal steps give equal bytes however they were put together.

/** A trace's first line, without its line break. */
export function encodeHeader(header: Header): string {
  const { game, seed, generator, rng, dispatches, imported, notes, from, options, state } = header;
  const fields = { format: FORMAT, version: VERSION, game, seed, generator, rng, dispatches, imported, notes, from };
  const encoded = { options: options === undefined ? undefined : encode(options), state: encodeState(state) };
  return JSON.stringify({ ...fields, ...encoded });
}

const shared = new JsonWriter();

/** A step's line, without its line break. */
export function encodeStep(step: Step): string {
  return writeStep(shared.clear(), step).text();
}

/** Adds a step's line to `out`. Many steps are cheaper to turn into one text than each into its own. */
export function writeStep(out: JsonWriter, step: Step): JsonWriter {
  const { edit, error, unmet } = step;
  out.raw('{"turn":').value(step.turn).raw(',"rng":').value(step.rng);
  out.optional(',"mark":', step.mark).optional(',"command":', step.command);
  if (edit) {
    out.raw(',"edit":{"label":').value(edit.label).optional(',"restore":', edit.restore);
    out.optional(',"gap":', edit.gap).optional(',"dispatches":', edit.dispatches);
    writeChanges(out, edit.changes);
  }
  out.optional(',"forced":', step.forced).optional(',"rejected":', step.rejected);
  out.optional(',"shared":', step.shared);
  if (error) out.optional(',"error":', errorFields(error));
  if (unmet) out.optional(',"unmet":', unmet.map(unmetFields));
  out.raw(',"calls":[');
  for (const call of step.calls) writeCall(out, call).char(',');
  out.close(']').raw(',"effects":[');
  for (const { effect, call, changes } of step.effects) {
    out.raw('{"effect":').value(effect).raw(',"call":').value(call);
    writeChanges(out, changes).char(',');
  }
  return out.close(']').char('}');
}

/** They come last in their object, which this ends. */
function writeChanges(out: JsonWriter, changes: Change[]): JsonWriter {
  out.raw(',"changes":[');
  for (const { op, path, before, after, at } of changes) {
    out.char('[').value(op).char(',').value(path);
    if (op !== 'insert') out.char(',').value(before);
    if (op !== 'remove') out.char(',').value(after);
    if (op !== 'set') out.optional(',', at);
    out.char(']').char(',');
  }
  return out.close(']').char('}');
}

function writeCall(out: JsonWriter, call: Call): JsonWriter {
  out.raw('{"kind":').value(call.kind).raw(',"name":').value(call.name);
  if (call.kind === 'rule') {
    out.optional(',"command":', call.command).optional(',"parent":', call.parent);
    out.optional(',"rejected":', call.rejected);
  } else out.optional(',"trigger":', call.trigger).optional(',"guessed":', call.guessed);
  if (call.rolls) {
    out.raw(',"rolls":[');
    for (const { method, args, result, forced } of call.rolls) {
      out.raw('{"method":').value(method).raw(',"args":').value(args).raw(',"result":').value(result);
      out.optional(',"forced":', forced).char('}').char(',');
    }
    out.close(']');
  }
  return out.optional(',"presentation":', call.presentation).char('}');
}

function errorFields({ code, message, fact, chain, effect, call, file, line, stack }: StepError): object {
  const links = chain.map(({ kind, name }) => ({ kind, name }));
  const frames = stack?.map(({ name, file, line }) => defined({ name, file, line }));
  return defined({ code, message, fact, chain: links, effect, call, file, line, stack: frames });
}

function unmetFields({ message, file, line, expected, actual, nearest, fault }: Unmet): object {
  return defined({ message, file, line, expected, actual, nearest, fault });
}
