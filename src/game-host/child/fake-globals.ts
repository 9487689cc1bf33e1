/// <reference lib="esnext.temporal" />
import crypto from 'node:crypto';
import { syncBuiltinESMExports } from 'node:module';
import { FakeEnvironment } from '../../sandbox/fake-environment.ts';
// It takes the real clock first.
import './time-limit.ts';

/** While this is active it answers for every source of chance and time. They are replaced before any game loads. */
export const environment = new FakeEnvironment();

/** `answer` is given the whole `name`, such as `Math.random`, and then the call's arguments. */
function fake<Args extends unknown[]>(
  owner: object,
  name: string,
  answer: (name: string, ...args: Args) => unknown,
): void {
  const key = name.split('.').at(-1)!;
  const real = Reflect.get(owner, key) as (...args: Args) => unknown;
  const faked = (...args: Args): unknown => (environment.active ? answer(name, ...args) : real.apply(owner, args));
  Reflect.set(owner, key, Object.assign(faked, real));
}

function fill<T extends ArrayBufferView>(name: string, view: T): T {
  const bytes = new Uint8Array(view.buffer, view.byteOffset, view.byteLength);
  for (let i = 0; i < bytes.length; i++) bytes[i] = environment.random(name) * 256;
  return view;
}

const now = (name: string): number => environment.now(name);
const uuid = (name: string): string =>
  'xxxxxxxx-xxxx-4xxx-8xxx-xxxxxxxxxxxx'.replace(/x/g, () => Math.floor(environment.random(name) * 16).toString(16));

fake(Math, 'Math.random', (name) => environment.random(name));
fake(globalThis.crypto, 'crypto.getRandomValues', fill);
fake(globalThis.crypto, 'crypto.randomUUID', uuid);
fake(crypto, 'crypto.randomUUID', uuid);
fake(crypto, 'crypto.randomBytes', (name, size: number) => fill(name, Buffer.alloc(size)));
fake(crypto, 'crypto.randomInt', (name, first: number, second?: number) => {
  const [min, max] = second === undefined ? [0, first] : [first, second];
  return min + Math.floor(environment.random(name) * (max - min));
});
fake(Date, 'Date.now', now);
fake(performance, 'performance.now', now);
fake(process, 'process.uptime', (name) => now(name) / 1000);
fake(process.hrtime, 'process.hrtime.bigint', (name) => BigInt(now(name)) * 1_000_001n);
fake(process, 'process.hrtime', (name, [seconds, nanoseconds]: number[] = [0, 0]) => {
  const ms = now(name) - seconds! * 1000 - nanoseconds! / 1e6;
  return [Math.floor(ms / 1000), (ms % 1000) * 1e6];
});
syncBuiltinESMExports();

globalThis.Date = Date.prototype.constructor = new Proxy(Date, {
  construct: (real, args, type) =>
    Reflect.construct(real, environment.active && args.length === 0 ? [now('new Date()')] : args, type) as Date,
  apply: () => String(new Date()),
});

// Only newer versions of Node have it. A polyfill asks `Date.now`.
if (typeof Temporal === 'object') {
  const instant = (name: string): Temporal.Instant => Temporal.Instant.fromEpochMilliseconds(now(name));
  const zoned = (name: string, zone?: Temporal.TimeZoneLike): Temporal.ZonedDateTime =>
    instant(name).toZonedDateTimeISO(zone ?? new Intl.DateTimeFormat().resolvedOptions().timeZone);
  fake(Temporal.Now, 'Temporal.Now.instant', instant);
  fake(Temporal.Now, 'Temporal.Now.zonedDateTimeISO', zoned);
  for (const kind of ['DateTime', 'Date', 'Time'] as const)
    fake(Temporal.Now, `Temporal.Now.plain${kind}ISO`, (name, zone?: Temporal.TimeZoneLike) =>
      zoned(name, zone)[`toPlain${kind}`](),
    );
}
