import { execFileSync, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { createInterface } from 'node:readline';
import { publint } from 'publint';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import manifest from '../../package.json' with { type: 'json' };
import { ROOT } from '../cli/vera.ts';

const outside = mkdtempSync(join(tmpdir(), 'vera install '));
const project = join(outside, 'project');
const installed = join(project, 'node_modules/vera-kit');
const env = { ...process.env, VERA_HOME: join(outside, 'home') };

function npm(cwd: string, ...args: string[]): string {
  // npm is a batch file on Windows, so it is run by its script where npm has said where that is.
  const script = process.env.npm_execpath;
  const [program, ...first] = script?.endsWith('npm-cli.js') ? [process.execPath, script] : ['npm'];
  return execFileSync(program, [...first, ...args], { cwd, env, encoding: 'utf8', stdio: 'pipe' });
}

const vera = (...args: string[]) => npm(project, 'exec', '--no', '--', 'vera', ...args);

beforeAll(() => {
  // npm 10 runs `prepare` even when told not to, which would rebuild dist under the other tests. So pack a copy.
  const copy = join(outside, 'source');
  const skipped = ['node_modules', '.git', '.vera', 'release', 'test-results'];
  cpSync(ROOT, copy, { recursive: true, filter: (path) => !skipped.includes(basename(path)) });
  const { prepare, ...scripts } = manifest.scripts;
  writeFileSync(join(copy, 'package.json'), JSON.stringify({ ...manifest, scripts }));
  npm(copy, 'pack', '--pack-destination', outside);

  mkdirSync(project);
  writeFileSync(join(project, 'package.json'), '{ "type": "module" }');
  npm(project, 'install', '--prefer-offline', '--no-audit', join(outside, `vera-kit-${manifest.version}.tgz`));
  vera('init');
}, 600_000);
afterAll(() => rmSync(outside, { recursive: true, force: true }));

test('brings no Electron, renderer packages, sources or tests', () => {
  const unwanted = ['../electron', '../svelte', '../vitest', 'src', 'test'];
  expect(unwanted.filter((path) => existsSync(join(installed, path)))).toEqual([]);
});

test('is clean by publint', async () => {
  const { messages } = await publint({ pkgDir: installed, pack: false, level: 'warning' });
  expect(messages).toEqual([]);
});

test('tests and runs the starter game', () => {
  expect(vera('test')).toContain('1 passed');
  vera('run', 'game.ts', '--random', '2', '--out', 'run.vera.jsonl');
  expect(vera('state', 'run.vera.jsonl', 'turn', '--json')).toBe('3\n');
  vera('export', 'run.vera.jsonl', '--game', 'game.ts');
  expect(vera('state', 'run.html', 'turn', '--json')).toBe('3\n');
});

test('opens it', async () => {
  const args = [join(installed, manifest.bin.vera), 'open', 'game.ts', '--no-launch'];
  const child = spawn(process.execPath, args, { cwd: project, env, stdio: ['ignore', 'pipe', 'inherit'] });
  onTestFinished(async () => void (child.kill() && (await once(child, 'exit'))));
  const [line] = await once(createInterface(child.stdout), 'line');
  const url = /http:\S+/.exec(line)![0];
  const page = await (await fetch(url)).text();
  expect((await fetch(new URL(/<script[^>]* src="(.*?)"/.exec(page)![1], url))).status).toBe(200);
});

test.each([
  ['nodenext', 'nodenext'],
  ['bundler', 'esnext'],
])('has types under %s', (moduleResolution, module) => {
  // The matchers' entry is left out, as its types need Vitest's.
  const entries = Object.keys(manifest.exports).filter((entry) => !/json|vitest/.test(entry));
  const imports = entries.map((entry, index) => `export * as entry${index} from 'vera-kit${entry.slice(1)}';`);
  const wrong = readFileSync(join(project, 'game.ts'), 'utf8').replace('hero.gold += amount', 'hero.silver += amount');
  writeFileSync(join(project, 'entries.ts'), imports.join('\n'));
  writeFileSync(join(project, 'wrong.ts'), wrong);
  const compilerOptions = { strict: true, noEmit: true, target: 'es2022', types: [], module, moduleResolution };
  writeFileSync(join(project, 'tsconfig.json'), JSON.stringify({ compilerOptions }));
  const tsc = join(ROOT, 'node_modules/typescript/bin/tsc');
  const { stdout } = spawnSync(process.execPath, [tsc], { cwd: project, encoding: 'utf8' });
  expect(stdout.trim().split('\n')).toEqual([expect.stringMatching(/^wrong\.ts.*'silver' does not exist/)]);
});
