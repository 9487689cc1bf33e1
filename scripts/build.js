// Builds dist/. With no argument it builds every part; otherwise only the parts named.
import { execFileSync } from 'node:child_process';
import { copyFileSync, rmSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { build } from 'esbuild';
import { buildPage } from './build-page.js';

process.chdir(join(import.meta.dirname, '..'));

const require = createRequire(import.meta.url);

// Node scans a CommonJS package's text before importing it, which takes two or three times as long as loading it.
const requireCommonJs = {
  name: 'require',
  setup(build) {
    build.onResolve({ filter: /^(@babel\/parser|commander|esbuild|ws)$/ }, ({ path, importer }) =>
      /[\\/]src[\\/](cli|game-host|node|server)[\\/]/.test(importer) ? { path, namespace: 'require' } : undefined,
    );
    build.onLoad({ filter: /./, namespace: 'require' }, ({ path }) => ({
      contents: `import { createRequire } from 'node:module';
        export const { ${Object.keys(require(path)).filter((name) => name !== 'default')} } =
          createRequire(import.meta.url)('${path}');`,
    }));
  },
};

const parts = {
  // One split build, so that the command line, the game's process and the game itself share one copy of each class.
  async node() {
    rmSync('dist/chunks', { recursive: true, force: true });
    await build({
      entryPoints: {
        index: 'src/core/index.ts',
        record: 'src/record/index.ts',
        live: 'src/live/index.ts',
        testing: 'src/testing/index.ts',
        'testing-vitest': 'src/testing/vitest.ts',
        cli: 'src/cli/main.ts',
        electron: 'electron/main.ts',
        'game-process': 'src/game-host/child/main.ts',
        watchdog: 'src/game-host/child/watchdog.ts',
      },
      outdir: 'dist',
      chunkNames: 'chunks/[name]-[hash]',
      bundle: true,
      splitting: true,
      format: 'esm',
      platform: 'node',
      target: 'node20',
      packages: 'external',
      plugins: [requireCommonJs],
    });
    // A sandboxed preload script is one CommonJS file.
    await build({
      entryPoints: ['electron/preload.ts'],
      outfile: 'dist/preload.cjs',
      bundle: true,
      format: 'cjs',
      external: ['electron'],
    });
    copyFileSync('electron/icon.png', 'dist/icon.png');
  },

  async renderer() {
    const vite = await import('vite');
    await vite.build({ configFile: 'renderer/vite.config.ts', logLevel: 'warn' });
    await buildPage();
  },

  types() {
    const tsc = require.resolve('typescript/bin/tsc');
    rmSync('dist/types', { recursive: true, force: true });
    execFileSync(process.execPath, [tsc, '-p', 'tsconfig.types.json'], { stdio: 'inherit' });
  },
};

const named = process.argv.slice(2);
for (const name of named.length > 0 ? named : Object.keys(parts)) await parts[name]();
