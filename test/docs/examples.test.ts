import { spawnSync } from 'node:child_process';
import { cpSync, mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { ROOT } from '../cli/vera.ts';
import { PAGES, readPage } from './pages.ts';
import { Reader } from './reader.ts';

const outside = mkdtempSync(join(tmpdir(), 'vera-docs-'));
const versions = join(outside, 'versions');
afterAll(() => rmSync(outside, { recursive: true, force: true }));

/** Makes a project that has the built package, as if installed. */
function project(folder: string): string {
  mkdirSync(join(folder, 'node_modules'), { recursive: true });
  writeFileSync(join(folder, 'package.json'), '{ "type": "module" }');
  symlinkSync(ROOT, join(folder, 'node_modules/vera-kit'), 'junction');
  for (const name of ['zod', 'vitest', '@types', 'rot-js', 'boardgame.io'])
    symlinkSync(join(ROOT, 'node_modules', name), join(folder, 'node_modules', name), 'junction');
  return folder;
}

test.each(PAGES.filter((page) => readPage(page).blocks.length > 0))(
  '%s can be followed from top to bottom',
  async (page) => {
    const folder = project(join(outside, basename(page)));
    let version = 0;
    const reader = new Reader(folder, () =>
      cpSync(folder, join(versions, `${basename(page)}-${++version}`), {
        recursive: true,
        filter: (path) => !/^(node_modules|\.vera|rules\.test\.ts)$/.test(basename(path)),
      }),
    );
    for (const block of readPage(page).blocks) await reader.follow(block);
    expect([...reader.unused], 'files that nothing ran').toEqual([]);
  },
  300_000,
);

// One run of the compiler, over each page's folder as it stood after each block of TypeScript.
test('the TypeScript of those pages compiles', () => {
  const compilerOptions = {
    ...{ strict: true, noUncheckedIndexedAccess: true, noEmit: true, skipLibCheck: true },
    ...{ module: 'nodenext', allowImportingTsExtensions: true, types: ['node'] },
    // Its parts are folders, which only a bundler can import.
    paths: { 'boardgame.io/*': ['./node_modules/boardgame.io/dist/types/packages/*.d.ts'] },
  };
  writeFileSync(join(project(versions), 'tsconfig.json'), JSON.stringify({ compilerOptions }));
  const tsc = join(ROOT, 'node_modules/typescript/bin/tsc');
  expect(spawnSync(process.execPath, [tsc], { cwd: versions, encoding: 'utf8' })).toMatchObject({
    stdout: '',
    status: 0,
  });
}, 300_000);

test('few blocks are not run', () => {
  const pages = PAGES.flatMap((page) => readPage(page).blocks.flatMap((block) => (block['not run'] ? page : [])));
  expect(pages.filter((page) => page !== 'docs/performance.md')).toEqual([
    'README.md',
    'docs/agents.md',
    'docs/agents.md',
    'docs/install.md',
    'docs/testing.md',
  ]);
});
