// npm run bench [-- NAME [ARGUMENT…]]: sets up, builds, and runs bench/NAME.ts or every benchmark in turn.
// Run as `node scripts/bench.js`, it uses the packages and the build that are there.
import { spawnSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { availableParallelism, cpus, totalmem } from 'node:os';
import { join } from 'node:path';
import { findChromium, installChromium } from './browser.js';
import { install, node, root } from './setup.js';

process.chdir(root);
const known = readdirSync('bench').flatMap((file) => /^(.+)\.ts$/.exec(file)?.[1] ?? []);
const [only, ...rest] = process.argv.slice(2);
if (only && !known.includes(only)) {
  console.error(`There is no benchmark "${only}". Choose from: ${known.join(', ')}.`);
  process.exit(2);
}
const names = only ? [only] : known;

if (process.env.npm_lifecycle_event === 'bench') {
  install();
  install(join(root, 'bench'));
  if (names.includes('window') || names.includes('soak')) installChromium();
  node('scripts/build.js', 'node', 'renderer');
}

const { build } = await import('esbuild');
const env = { ...process.env, CHROMIUM: findChromium() };
const memory = Math.round(totalmem() / 2 ** 30);
console.log(`Node ${process.version}, ${availableParallelism()} cores of ${cpus()[0]?.model}, ${memory} GB`);
for (const name of names) {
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
  console.log(`\n== ${name}`);
  const began = performance.now();
  const { status } = spawnSync(process.execPath, ['--expose-gc', outfile, ...rest], { stdio: 'inherit', env });
  console.log(
    `== ${name} ${status === 0 ? 'took' : 'FAILED after'} ${Math.round((performance.now() - began) / 1000)} s`,
  );
  if (status !== 0) process.exitCode = 1;
}
