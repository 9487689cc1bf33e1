export { testContext, type DeepPartial, type TestContext } from './context.ts';
export { matchers, type EffectMatchers } from './matchers.ts';
export { testRng, type TestRng } from './rng.ts';
