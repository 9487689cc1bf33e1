import { expect } from 'vitest';
import { matchers, type EffectMatchers } from './matchers.ts';

expect.extend(matchers);

// Vitest's interface is `Matchers<T>` up to version 4 and `Matchers<R, T>` from 5. Only a declaration that names no
// parameter merges with both, so each matcher finds the type under test from the assertion that it is called on.
type AssertionOn<T> = ReturnType<typeof expect<T>>;
type Arguments<A, Name extends keyof EffectMatchers> = Parameters<
  EffectMatchers<A extends AssertionOn<infer T> ? T : unknown>[Name]
>;

declare module 'vitest' {
  interface Matchers {
    toHaveEffect<A>(this: A, ...args: Arguments<A, 'toHaveEffect'>): void;
    /** Each of these, in this order, with any others between them. */
    toHaveEffects<A>(this: A, ...args: Arguments<A, 'toHaveEffects'>): void;
    toBeRejected: EffectMatchers['toBeRejected'];
  }
}
