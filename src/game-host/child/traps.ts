import crypto from 'node:crypto';
import { syncBuiltinESMExports } from 'node:module';
import { Outside } from '../../sandbox/outside.ts';
// It takes the real clock first.
import './time-limit.ts';

/** While this is active it answers for every source of chance and time. They are replaced before any game loads. */
export const outside = new Outside();

function trap<Args extends unknown[]>(owner: object, name: string, answer: (...args: Args) => unknown): void {
  const real = Reflect.get(owner, name) as (...args: Args) => unknown;
  const trapped = (...args: Args): unknown => (outside.active ? answer(...args) : real.apply(owner, args));
  Reflect.set(owner, name, Object.assign(trapped, real));
}

function fill<T extends ArrayBufferView>(view: T): T {
  const bytes = new Uint8Array(view.buffer, view.byteOffset, view.byteLength);
  for (let i = 0; i < bytes.length; i++) bytes[i] = outside.random() * 256;
  return view;
}

const uuid = (): string =>
  'xxxxxxxx-xxxx-4xxx-8xxx-xxxxxxxxxxxx'.replace(/x/g, () => Math.floor(outside.random() * 16).toString(16));

trap(Math, 'random', () => outside.random());
trap(globalThis.crypto, 'getRandomValues', fill);
trap(globalThis.crypto, 'randomUUID', uuid);
trap(crypto, 'randomUUID', uuid);
trap(crypto, 'randomBytes', (size: number) => fill(Buffer.alloc(size)));
trap(crypto, 'randomInt', (first: number, second?: number) => {
  const [min, max] = second === undefined ? [0, first] : [first, second];
  return min + Math.floor(outside.random() * (max - min));
});
trap(Date, 'now', () => outside.now());
trap(performance, 'now', () => outside.now());
trap(process, 'uptime', () => outside.now() / 1000);
trap(process.hrtime, 'bigint', () => BigInt(outside.now()) * 1_000_001n);
trap(process, 'hrtime', ([seconds, nanoseconds]: number[] = [0, 0]) => {
  const ms = outside.now() - seconds! * 1000 - nanoseconds! / 1e6;
  return [Math.floor(ms / 1000), (ms % 1000) * 1e6];
});
syncBuiltinESMExports();

globalThis.Date = Date.prototype.constructor = new Proxy(Date, {
  construct: (real, args, type) =>
    Reflect.construct(real, outside.active && args.length === 0 ? [outside.now()] : args, type) as Date,
  apply: () => String(new Date()),
});
