// Bundles bench/NAME.ts and runs it: node scripts/bench.js NAME [ARGUMENT…]
import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { build } from 'esbuild';

process.chdir(join(import.meta.dirname, '..'));
const [name, ...rest] = process.argv.slice(2);
const outfile = `bench/.vera/${name}.js`;
await build({
  entryPoints: [`bench/${name}.ts`],
  outfile,
  bundle: true,
  format: 'esm',
  platform: 'node',
  packages: 'external',
  alias: { 'vera-kit': './src/core/index.ts' },
});
const { status } = spawnSync(process.execPath, ['--expose-gc', outfile, ...rest], { stdio: 'inherit' });
process.exit(status ?? 1);
