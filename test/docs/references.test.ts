import { existsSync } from 'node:fs';
import { join, posix } from 'node:path';
import { ESLint } from 'eslint';
import { expect, test } from 'vitest';
import manifest from '../../package.json' with { type: 'json' };
import { ROOT, vera } from '../cli/vera.ts';
import { PAGES, readPage } from './pages.ts';

const found = (text: string, pattern: RegExp) => [...text.matchAll(pattern)].map(([, match]) => match);

test.each(PAGES)('%s names only files, headings and scripts that exist', (page) => {
  const { links, source } = readPage(page);
  const broken = links.filter((link) => {
    if (link.startsWith('https://')) return false;
    const [path, anchor] = link.split('#');
    const target = path ? posix.join(posix.dirname(page), path) : page;
    return !existsSync(join(ROOT, target)) || (anchor && !readPage(target).anchors.includes(anchor));
  });
  const paths = found(source, /`((?:src|test|bench|scripts|fixtures)\/[\w./-]+)`/g);
  const scripts = found(source, /npm run ([\w:]+)/g);
  expect([
    ...broken,
    ...paths.filter((path) => !existsSync(join(ROOT, path))),
    ...scripts.filter((name) => !(name in manifest.scripts)),
  ]).toEqual([]);
});

test('the README leads to every page', () => {
  expect(readPage('README.md').links).toEqual(expect.arrayContaining(PAGES.slice(1)));
});

test('the command line’s page has each subcommand, with its options and no others', async () => {
  const sections = readPage('docs/command-line.md').source.split(/^## /m);
  const section = (title) => sections.find((text) => text.startsWith(`${title}\n`)) ?? '';
  const inTable = (text) => found(found(text, /^\| (.*?) \|/gm).join(), /`(--[a-z-]+)/g);
  const common = inTable(section('Common to all'));
  const names = found((await vera(['--help'])).stdout, /^ {2}(\w+) \[options]/gm);
  expect(found(sections.join(''), /^vera (\w+)$/gm).sort()).toEqual(names.toSorted());

  for (const name of names) {
    const options = found((await vera([name, '--help'])).stdout, /^ {2}(--[a-z-]+)/gm);
    const text = section(`vera ${name}`);
    const missing = options.filter((option) => !common.includes(option) && !text.includes(`\`${option}`));
    const invented = inTable(text).filter((option) => !options.includes(option));
    expect({ name, missing, invented }).toEqual({ name, missing: [], invented: [] });
  }
});

test('the import table is the one that the lint rule holds', async () => {
  const rows = [...readPage('docs/architecture.md').source.matchAll(/^\| `src\/([\w-]+)` +\|.*\| (.*?) +\|$/gm)];
  const folders = rows.map(([, folder]) => folder);
  expect(folders).toContain('cli');
  const eslint = new ESLint({ cwd: ROOT });
  for (const [index, [, folder, shown]] of rows.entries()) {
    const others = folders.filter((other) => other !== folder);
    const imports = others.map((other) => `import '../${other}/a.ts';`).join('\n');
    const [{ messages }] = await eslint.lintText(imports, { filePath: `src/${folder}/a.ts` });
    const allowed = others.filter((_, at) => !messages.some(({ line }) => line === at + 1));
    const stated = { nothing: [], 'all above': folders.slice(0, index) }[shown] ?? shown.split(', ');
    expect(allowed.sort(), folder).toEqual(stated.sort());
  }
});
