import { join } from 'node:path';
import { build } from 'esbuild';
import { expect, test } from 'vitest';

type Imports = Record<string, string[]>;

/** One cycle for each import that leads back to a file which is still being walked. */
function cyclesIn(imports: Imports): string[] {
  const cycles: string[] = [];
  const done = new Set<string>();
  const walk = (file: string, above: string[]): void => {
    if (above.includes(file)) cycles.push([...above.slice(above.indexOf(file)), file].join(' → '));
    else if (!done.has(file)) {
      for (const next of imports[file] ?? []) walk(next, [...above, file]);
      done.add(file);
    }
  };
  for (const file of Object.keys(imports)) walk(file, []);
  return cycles;
}

test('a cycle is found, and two ways to one file are none', () => {
  expect(cyclesIn({ a: ['b'], b: ['c'], c: ['b'] })).toEqual(['b → c → b']);
  expect(cyclesIn({ a: ['b', 'c'], b: ['c'] })).toEqual([]);
});

test('no file of src imports a value that leads back to it', async () => {
  // esbuild drops `import type`, so its list holds only the imports that run.
  const { metafile } = await build({
    absWorkingDir: join(import.meta.dirname, '../..'),
    entryPoints: ['src/**/*.ts'],
    outdir: 'unwritten',
    write: false,
    metafile: true,
    bundle: true,
    splitting: true,
    format: 'esm',
    platform: 'node',
    packages: 'external',
    logLevel: 'error',
  });
  const imports = Object.entries(metafile.inputs).map(([file, { imports }]) => [file, imports.map(({ path }) => path)]);
  expect(imports).toContainEqual(['src/cli/main.ts', ['src/cli/program.ts']]);
  expect(cyclesIn(Object.fromEntries(imports))).toEqual([]);
});
