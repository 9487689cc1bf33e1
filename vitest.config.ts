import { join } from 'node:path';
import { defineConfig } from 'vitest/config';

const src = join(import.meta.dirname, 'src');

export default defineConfig({
  resolve: {
    alias: [
      { find: /^vera-kit$/, replacement: join(src, 'core/index.ts') },
      { find: 'vera-kit/testing/vitest', replacement: join(src, 'testing/vitest.ts') },
      { find: /^vera-kit\/(\w+)$/, replacement: join(src, '$1/index.ts') },
    ],
  },
  test: {
    include: ['test/**/*.test.ts', 'fixtures/games/**/*.test.ts'],
    maxConcurrency: 2,
    testTimeout: 60_000,
    hookTimeout: 60_000,
  },
});
