import crypto from 'node:crypto';
import { syncBuiltinESMExports } from 'node:module';
import { FakeEnvironment } from '../../sandbox/fake-environment.ts';
// It takes the real clock first.
import './time-limit.ts';

/** While this is active it answers for every source of chance and time. They are replaced before any game loads. */
export const environment = new FakeEnvironment();

function fake<Args extends unknown[]>(owner: object, name: string, answer: (...args: Args) => unknown): void {
  const real = Reflect.get(owner, name) as (...args: Args) => unknown;
  const faked = (...args: Args): unknown => (environment.active ? answer(...args) : real.apply(owner, args));
  Reflect.set(owner, name, Object.assign(faked, real));
}

function fill<T extends ArrayBufferView>(view: T): T {
  const bytes = new Uint8Array(view.buffer, view.byteOffset, view.byteLength);
  for (let i = 0; i < bytes.length; i++) bytes[i] = environment.random() * 256;
  return view;
}

const uuid = (): string =>
  'xxxxxxxx-xxxx-4xxx-8xxx-xxxxxxxxxxxx'.replace(/x/g, () => Math.floor(environment.random() * 16).toString(16));

fake(Math, 'random', () => environment.random());
fake(globalThis.crypto, 'getRandomValues', fill);
fake(globalThis.crypto, 'randomUUID', uuid);
fake(crypto, 'randomUUID', uuid);
fake(crypto, 'randomBytes', (size: number) => fill(Buffer.alloc(size)));
fake(crypto, 'randomInt', (first: number, second?: number) => {
  const [min, max] = second === undefined ? [0, first] : [first, second];
  return min + Math.floor(environment.random() * (max - min));
});
fake(Date, 'now', () => environment.now());
fake(performance, 'now', () => environment.now());
fake(process, 'uptime', () => environment.now() / 1000);
fake(process.hrtime, 'bigint', () => BigInt(environment.now()) * 1_000_001n);
fake(process, 'hrtime', ([seconds, nanoseconds]: number[] = [0, 0]) => {
  const ms = environment.now() - seconds! * 1000 - nanoseconds! / 1e6;
  return [Math.floor(ms / 1000), (ms % 1000) * 1e6];
});
syncBuiltinESMExports();

globalThis.Date = Date.prototype.constructor = new Proxy(Date, {
  construct: (real, args, type) =>
    Reflect.construct(real, environment.active && args.length === 0 ? [environment.now()] : args, type) as Date,
  apply: () => String(new Date()),
});
