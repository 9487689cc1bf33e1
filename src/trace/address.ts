// The part of the window's address after `#` names a place in a trace, as in `#step=12&effect=141&path=player.hp`.
import { fail } from '../values/user-error.ts';

export interface Address {
  /** The id of a branch. Without it, the one that is on show. */
  branch?: number | undefined;
  step?: number | undefined;
  /** The id of an effect, which is enough to find its step. */
  effect?: number | undefined;
  /** The index of a rule or reaction among the step's calls, in place of an effect. */
  call?: number | undefined;
  /** The state path that Why explains. */
  path?: string | undefined;
  /** The moment that Why looks back from, where that is not the selected one. */
  fromStep?: number | undefined;
  fromEffect?: number | undefined;
}

const FIELDS = ['branch', 'step', 'effect', 'call', 'path', 'fromStep', 'fromEffect'] as const;

/** The text to put after a window's or a page's address, from the `#` on. It is empty if no field is set. */
export function formatAddress(address: Address): string {
  const fields = new URLSearchParams();
  for (const name of FIELDS) if (address[name] !== undefined) fields.set(name, String(address[name]));
  return fields.size > 0 ? `#${fields}` : '';
}

/** Reads what `formatAddress` writes, and passes over any other field. Throws a `UserError` at a bad number. */
export function parseAddress(text: string): Address {
  const fields = new URLSearchParams(text.replace(/^#/, ''));
  const address: Address = {};
  for (const name of FIELDS) {
    const value = fields.get(name);
    if (value === null) continue;
    if (name === 'path') address.path = value;
    else if (/^\d{1,15}$/.test(value)) address[name] = Number(value);
    else fail('BAD_INPUT', `The address needs a whole number for "${name}", as in #step=12&effect=141.`);
  }
  return address;
}
