import { expect } from 'vitest';
import { matchers, type EffectMatchers } from './matchers.ts';

expect.extend(matchers);

declare module 'vitest' {
  // eslint-disable-next-line @typescript-eslint/no-empty-object-type -- Vitest's types are added to by merging.
  interface Matchers<T> extends EffectMatchers<T> {}
}
