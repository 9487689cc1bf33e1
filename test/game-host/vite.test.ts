// A project in the shape that `npm create vite` gives. Vite itself says what each import should be.
import { mkdirSync, readFileSync, realpathSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { createServer } from 'vite';
import { expect, onTestFinished, test } from 'vitest';
import { History } from '../../src/history/history.ts';
import { WatchedGame } from '../../src/server/watched-game.ts';
import { ROOT, scratch, vera } from '../cli/vera.ts';
import { eventually, launch } from '../server/debugger.ts';
import { writeFiles } from './faulty-game.ts';

const TEMPLATE = {
  'package.json': '{ "name": "my-game", "type": "module", "devDependencies": { "vite": "^8" } }',
  'tsconfig.json':
    '{ "files": [], "references": [{ "path": "./tsconfig.node.json" }, { "path": "./tsconfig.app.json" }] }',
  'tsconfig.node.json': '{ "include": ["vite.config.ts"], "compilerOptions": { "paths": { "@/*": ["./wrong/*"] } } }',
  'tsconfig.app.json':
    '{ /* Bundler mode */ "compilerOptions": { "paths": { "@/*": ["./src/*"] } }, "include": ["src"], }',
  '.env': 'SECRET=hidden\r\nVITE_NAME="a b" # comment\r\nVITE_LEVEL=1\r\nVITE_BOTH=${VITE_NAME}!\r\n',
  '.env.development.local': 'VITE_LEVEL=2',
  '.env.production': 'VITE_LEVEL=3',
  'public/logo.png': '',
  'src/assets/hero ü.png': '\0'.repeat(30) + '#'.repeat(30),
  'src/style.css': 'p { color: red }',
  'src/board.module.css': '.cell { color: red }',
  'src/rules.ts': 'export const bonus: number = 7;',
  'src/data/level.json': '{ "walls": [1, 2] }',
  'src/data/map.tmx': '#.#\n',
  'src/data/deck.yaml': 'base: &base { cost: 1 }\nknight: { <<: *base, range: .inf }\n',
  'src/cards/axe.ts': 'export default { cost: 2 }; export const rare = true;',
  'src/cards/bow.ts': 'export default { cost: 3 };',
  'src/cards/_draft.ts': 'export default { cost: 0 };',
  'src/cards/old/club.ts': 'export default { cost: 1 };',
};

// Vite has no YAML of its own, so projects add a plugin.
const configWith = (settings: string) => `import { defineConfig } from 'vite';
import { CORE_SCHEMA, load, mergeTag } from 'js-yaml';
const asCode = (text) => JSON.stringify(load(text, { schema: CORE_SCHEMA.withTags(mergeTag) }), (_, v) => v === Infinity ? 'INF' : v);
const yaml = { name: 'yaml', transform: (text, id) => id.endsWith('.yaml') ? 'export default ' + asCode(text).replace('"INF"', '1 / 0') : null };
console.log('noise');
export default defineConfig({ ${settings} });`;

const gameOf = (imports: string, state: string) => `${imports}
const start = ${state};
export default {
  setup: () => JSON.parse(JSON.stringify(start, (_, value) => (value === Infinity ? 'endless' : value))),
  rules: { Go() {
    const cards = import.meta.glob('./cards/*.ts', {
      eager: true });
    const count = Object.keys(cards).length;
    return { effects: [{ type: 'Count', count }] };
  } },
  apply: { Count(state, { count }) { state.count = count; } },
  moves: () => [{ type: 'Go' }],
};`;

function project(files: Record<string, string>, installed = true, name = 'my game') {
  const cwd = join(realpathSync(scratch()), name);
  writeFiles(cwd, { ...TEMPLATE, ...files });
  mkdirSync(join(cwd, 'node_modules'));
  for (const name of installed ? ['vite', 'js-yaml'] : [])
    symlinkSync(join(ROOT, 'node_modules', name), join(cwd, 'node_modules', name), 'junction');
  return cwd;
}

async function startInVera(cwd: string) {
  const run = await vera(['run', 'src/game.ts', '--random', '1', '--out', 'run.vera.jsonl'], { cwd });
  expect(run).toMatchObject({ code: 0, stderr: '', stdout: expect.not.stringContaining('noise') });
  return JSON.parse(readFileSync(join(cwd, 'run.vera.jsonl'), 'utf8').split('\n')[0]).state;
}

async function startInVite(root: string) {
  const server = { middlewareMode: true, ws: false, watch: null };
  const vite = await createServer({ root, server, logLevel: 'silent', optimizeDeps: { noDiscovery: true } });
  onTestFinished(() => vite.close());
  return (await vite.ssrLoadModule('/src/game.ts')).default.setup();
}

const IMPORTS = `import './style.css';
import css from './style.css?raw';
import classes from './board.module.css';
import hero from './assets/hero ü.png';
import inlined from './assets/hero ü.png?inline';
import logo from '/logo.png';
import { bonus } from '@/rules';
import { bonus as fromRoot } from '/src/rules.ts';
import level, { walls } from './data/level.json';
import levelText from './data/level.json?raw';
import levelUrl from './data/level.json?url';
import map from '@/data/map.tmx?raw';
import deck from './data/deck.yaml';`;

const STATE = `{
  css, hero, inlined, logo, bonus, fromRoot, level, walls, levelText, levelUrl, map, deck,
  cell: classes.cell.includes('cell'),
  env: Object.fromEntries(Object.entries(import.meta.env).filter(([name]) => /^(VITE_[NLB]|SECRET|BASE_URL|MODE|DEV|PROD)/.test(name))),
  hot: !import.meta.hot?.data.kept,
  modules: Object.entries(import.meta.glob('./cards/*.ts', { eager: true })).map(([key, module]) => [key, module.default, module.rare]),
  some: import.meta.glob<object>(['./cards/**/*.ts', '!**/_*.ts'], { eager: true, import: 'default' }),
  texts: import.meta.glob('/src/data/*.{json,tmx}', { eager: true, query: '?raw', import: 'default' }),
  urls: import.meta.glob('./assets/*', { eager: true, as: 'url' }),
  based: Object.keys(import.meta.glob('./*.ts', { base: './cards' })),
  beside: Object.keys(import.meta.glob('./*.ts')),
  none: import.meta.glob('./missing/*.ts'),
  lazy: await import.meta.glob('./cards/*.ts', { import: 'default' })['./cards/bow.ts'](),
  MORE
}`;

test('a game loads as Vite loads it, also before Vite is installed', async () => {
  const files = {
    'vite.config.ts': configWith('plugins: [yaml], resolve: { tsconfigPaths: true }'),
    'src/game.ts': gameOf(IMPORTS, STATE.replace('MORE', '')),
  };
  const expected = await startInVite(project(files));
  expect(expected).toMatchObject({ env: { VITE_LEVEL: '2', VITE_BOTH: 'a b!' }, levelUrl: '/src/data/level.json' });
  expect(await startInVera(project(files, false, 'my game (2)'))).toEqual(expected);
});

test('the config’s aliases, constants and base count', async () => {
  const alias = `[{ find: '@', replacement: import.meta.dirname + '/src' }, { find: /^card:(.*)/, replacement: '/src/cards/$1.ts' }]`;
  const cwd = project({
    'vite.config.ts': configWith(
      `plugins: [yaml], base: '/play/', envPrefix: ['VITE_L'], define: { __BUILD__: '"b7"', __SIZE__: { x: 2 } }, resolve: { alias: ${alias} }`,
    ),
    'src/game.ts': gameOf(
      `${IMPORTS} import axe from 'card:axe';`,
      STATE.replace(
        'MORE',
        `axe, build: __BUILD__, size: __SIZE__.x, aliased: Object.keys(import.meta.glob('@/cards/*.ts'))`,
      ),
    ),
  });
  const expected = await startInVite(cwd);
  expect(expected).toMatchObject({ build: 'b7', hero: expect.stringMatching(/^\/play\//) });
  expect(await startInVera(cwd)).toEqual(expected);
});

test('an alias that a plugin adds is found, and import.meta.resolve gives a file’s address', async () => {
  const cwd = project({
    'vite.config.ts': `export default { plugins: [{ name: 'kit', config: () => ({ resolve: { ['al' + 'ias']: { $lib: '/src' } } }) }] };`,
    'src/game.ts': gameOf(
      `import { bonus } from '$lib/rules.ts'; import { knight } from './data/deck.yaml'; import { readFileSync } from 'node:fs';`,
      `{ bonus, knight, map: readFileSync(new URL(import.meta.resolve('./data/map.tmx')), 'utf8'),
        vite: import.meta.resolve('vite').startsWith('file:'), cards: Object.keys(import.meta.glob('@/cards/old/*')) }`,
    ),
  });
  expect(await startInVera(cwd)).toEqual({
    ...{ bonus: 7, knight: { cost: 1, range: 'endless' }, map: '#.#\n' },
    ...{ vite: true, cards: ['/src/cards/old/club.ts'] },
  });
});

test.each([
  ['import.meta.env.PACKAGE_VERSION', 'import.meta.env.PACKAGE_VERSION'],
  ['__RELEASE__', `typeof __RELEASE__ === 'undefined' ? 'none' : __RELEASE__`],
])('%s has the value that a plugin gives it', async (name, expression) => {
  const cwd = project({
    'vite.config.ts': `export default { plugins: [{ name: 'kit', config: () => ({ ['def' + 'ine']: { [atob('${btoa(name)}')]: '"1.4"' } }) }] };`,
    'src/game.ts': gameOf('', `{ release: ${expression} }`),
  });
  expect(await startInVera(cwd)).toEqual({ release: '1.4' });
});

test('lines keep their numbers, and a new card or variable reloads the game', async () => {
  const cwd = project({ 'src/game.ts': gameOf(`import './style.css';`, '{ level: import.meta.env.VITE_LEVEL }') });
  await startInVera(cwd);
  const asked = await vera(['ask', 'run.vera.jsonl', 'lines', '--game', 'src/game.ts', '--step', '1', '--json'], {
    cwd,
  });
  expect(JSON.parse(asked.stdout)[0].lines[1]).toMatchObject({ file: 'src/game.ts', line: 8, values: { count: 3 } });

  const { send, state } = await launch([join(cwd, 'src/game.ts')]);
  await send('Go');
  writeFiles(cwd, { 'src/cards/dart.ts': 'export default {};' });
  await eventually(async () => expect(await state()).toEqual({ level: '2', count: 4 }));
  writeFiles(cwd, { '.env.development.local': '', '.env.local': 'VITE_LEVEL=9' });
  await eventually(async () => expect(await state()).toEqual({ level: '9', count: 4 }));
});

test('a game that waits to be asked reloads for a new card or an import of the config, and not for its pictures', async () => {
  const cwd = project({
    'vite.config.ts': `import { level } from './level.ts'; export default { define: { LEVEL: level() } };`,
    'level.ts': 'export const level = () => 1;',
    'src/game.ts': gameOf(`import './style.css'; import './assets/hero ü.png';`, '{ level: LEVEL }'),
  });
  const game = new WatchedGame(join(cwd, 'src/game.ts'), {}, () => {});
  onTestFinished(() => game.close());
  const load = () =>
    game.load(new AbortController().signal, async (client) => {
      const { header } = await client.begin({ seed: '0' }, (made) => new History(made));
      const { files } = (await client.stepper()).map;
      await client.close();
      expect(files.map(({ file }) => file)).not.toContain('../level.ts');
      return header.state.level;
    });
  const isStale = (): boolean => {
    let saved = false;
    game.onSave = () => (saved = true);
    game.catchUp();
    return saved;
  };
  expect(await load()).toBe(1);
  expect.soft(isStale()).toBe(false);
  writeFiles(cwd, { 'src/cards/run.vera.jsonl': '' });
  expect.soft(isStale()).toBe(false);
  writeFiles(cwd, { 'src/cards/dart.ts': 'export default {};' });
  expect(isStale()).toBe(true);
  await load();
  const { version } = game;
  writeFiles(cwd, { 'level.ts': 'export const level = () => 2;' });
  expect([isStale(), await load(), game.version === version, isStale()]).toEqual([true, 2, false, false]);
});

test.each([
  [
    { 'src/a.ts': `const name = 'x';\nimport.meta.glob(name);` },
    'LOAD',
    /a\.ts:2[^]*only literals|only literals[^]*a\.ts:2/,
  ],
  [{ 'src/a.ts': `\nimport.meta.glob('cards/*');` }, 'LOAD', /must start with[^]*a\.ts:2/],
  [{ 'src/a.ts': `import.meta.glob('./*.ts');\nlet = ;` }, 'SYNTAX', /a\.ts:2/],
  [{ 'src/a.ts': `import './rules.ts?worker';` }, 'LOAD', /\?worker[^]*a\.ts:1/],
  [{ 'src/a.ts': `import './data/map.tmx';` }, 'LOAD', /Add \?raw/],
  [{ 'src/a.ts': `import './b.yaml';`, 'src/b.yaml': 'a: 1\na: 2' }, 'SYNTAX', /b\.yaml:2/],
  [{ 'src/a.ts': '', 'vite.config.ts': `throw new Error('no base');` }, 'LOAD', /vite\.config\.ts: no base/],
])('%j is refused with its place', async (files, code, message) => {
  const cwd = project({ ...files, 'src/game.ts': gameOf(`import './a.ts';`, '{}') });
  const run = await vera(['run', 'src/game.ts', '--random', '1'], { cwd });
  expect(run).toMatchObject({ code: 2, stderr: expect.stringMatching(message) });
  expect(run.stderr).toContain(code);
});

test('an expression has the constants of define and import.meta.env, unless a variable hides one', async () => {
  const define = `define: { __BONUS__: '3', __RULES__: { dice: [2, 6] }, 'process.env.TIER': '"gold"', step: '100' }`;
  const cwd = project({
    'vite.config.ts': configWith(define),
    'src/game.ts': `export default { setup: () => ({ n: 0 }), moves: () => [{ type: 'Go' }], apply: { Up(state) { state.n++; } },
      rules: { Go() {
        const step = 1;
        return { effects: [{ type: 'Up', by: step + __BONUS__ }] };
      } } };`,
  });
  await startInVera(cwd);
  const hits = (expression: string) =>
    vera(['ask', 'run.vera.jsonl', 'hits', 'src/game.ts:4', '--game', 'src/game.ts', '--eval', expression, '--json'], {
      cwd,
    });
  const all = `[step + __BONUS__, __RULES__.dice[1], process.env.TIER, import.meta.env.VITE_LEVEL, import.meta.env.DEV,
    'SECRET' in import.meta.env, [7].map((__BONUS__) => __BONUS__)[0]]`;
  expect(JSON.parse((await hits(all)).stdout).value).toEqual([4, 6, 'gold', '2', true, false, 7]);
  expect((await hits('import.meta.url')).stderr).toContain('nothing of import.meta but import.meta.env');
  expect((await hits('process.env.HOME')).stderr).toContain('process, which is not a variable');
});
