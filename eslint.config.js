import { builtinModules } from 'node:module';
import js from '@eslint/js';
import svelte from 'eslint-plugin-svelte';
import { defineConfig } from 'eslint/config';
import globals from 'globals';
import ts from 'typescript-eslint';

const portable = {
  values: [],
  match: ['values'],
  core: ['values'],
  trace: ['values'],
  view: ['core', 'values'],
  record: ['core', 'trace', 'values'],
  live: ['record', 'trace'],
  text: ['match', 'trace', 'values'],
  testing: ['core', 'match', 'text', 'trace', 'values'],
  history: ['match', 'trace', 'values'],
  reading: ['core', 'history', 'trace', 'values'],
  queries: ['history', 'match', 'trace', 'values'],
  sandbox: ['core', 'record', 'trace', 'values', 'view'],
  scenario: ['core', 'match', 'sandbox', 'testing', 'trace', 'values'],
  check: ['core', 'history', 'sandbox', 'stepping', 'trace', 'values'],
  mutate: ['core', 'sandbox', 'scenario', 'trace', 'values'],
  stepping: ['core', 'queries', 'trace', 'values'],
  'game-client': [
    'check',
    'core',
    'history',
    'mutate',
    'queries',
    'sandbox',
    'scenario',
    'stepping',
    'trace',
    'values',
  ],
};
portable.session = Object.keys(portable);
const allPortable = Object.keys(portable);
const onNode = {
  node: allPortable,
  'game-host': [...allPortable, 'node'],
  server: [...allPortable, 'node', 'game-host'],
  report: [...allPortable, 'node', 'game-host', 'server'],
  mcp: [...allPortable, 'node', 'game-host', 'server', 'report'],
  cli: [...allPortable, 'node', 'game-host', 'server', 'report', 'mcp'],
};
const folders = [...Object.keys(portable), ...Object.keys(onNode), 'page'];

/** Holds one row of the import table in docs/architecture.md. */
function layer(files, allowed, { node, prefix, typesFrom = [], pageTypes = false }) {
  const from = (names) => `^(\\.\\./)+${prefix}(${names.join('|')})/`;
  const message = `This folder may import only: ${allowed.join(', ') || 'nothing'}.`;
  const barred = folders.filter((name) => !allowed.includes(name) && !typesFrom.includes(name));
  const patterns = [
    { regex: '^(\\.\\./)+(electron|fixtures|test|bench)/', message },
    { regex: '^(\\.\\./)+renderer/', message, allowTypeImports: pageTypes },
  ];
  if (barred.length > 0) patterns.push({ regex: from(barred), message });
  if (typesFrom.length > 0) patterns.push({ regex: from(typesFrom), message, allowTypeImports: true });
  if (!node)
    patterns.push({ regex: `^(node:.*|${builtinModules.join('|')})$`, message: 'This folder runs in browsers.' });
  return {
    files,
    rules: {
      '@typescript-eslint/no-restricted-imports': ['error', { patterns }],
      'no-restricted-globals': node ? 'off' : ['error', 'process', 'Buffer', 'require'],
    },
  };
}

const sourceLayers = (table, node) =>
  Object.entries(table).map(([name, allowed]) => layer([`src/${name}/**`], [name, ...allowed], { node, prefix: '' }));

export default defineConfig(
  { ignores: ['dist', 'release', 'test-results', 'playwright-report', '**/.vera', 'test/server/written-by-0.1.0'] },
  js.configs.recommended,
  ts.configs.strict,
  svelte.configs.recommended,
  {
    languageOptions: { globals: { ...globals.node, ...globals.browser } },
    rules: {
      // Game data is keyed by the game, and hot loops index within bounds that they have just tested.
      '@typescript-eslint/no-dynamic-delete': 'off',
      '@typescript-eslint/no-non-null-assertion': 'off',
      '@typescript-eslint/no-invalid-void-type': ['error', { allowAsThisParameter: true }],
      '@typescript-eslint/no-unused-vars': ['error', { argsIgnorePattern: '^_', ignoreRestSiblings: true }],
    },
  },
  { files: ['**/*.svelte', '**/*.svelte.ts'], languageOptions: { parserOptions: { parser: ts.parser } } },
  {
    files: ['src/**/*.ts', 'electron/**/*.ts', 'renderer/**/*.ts'],
    rules: { '@typescript-eslint/explicit-module-boundary-types': 'error' },
  },
  {
    // The window's calls, and the status that it is sent, are declared once: their types are inferred from the code.
    files: [
      'src/page/api.ts',
      'src/server/{api,checking,scenarios,workspace}.ts',
      'src/session/{api,branch,code-api,comparing,query-api,session}.ts',
    ],
    rules: { '@typescript-eslint/explicit-module-boundary-types': 'off' },
  },
  sourceLayers(portable, false),
  sourceLayers(onNode, true),
  layer(['src/page/**'], ['page', 'history', 'reading', 'session', 'values'], {
    node: false,
    prefix: '',
    typesFrom: ['server'],
  }),
  // The page declares what it needs of a shell.
  layer(['electron/**'], ['server', 'cli'], { node: true, prefix: 'src/', pageTypes: true }),
  {
    ...layer(['renderer/**'], ['trace', 'values', 'view'], {
      node: false,
      prefix: 'src/',
      typesFrom: [
        'server',
        'page',
        'session',
        'queries',
        'history',
        'core',
        'scenario',
        'check',
        'sandbox',
        'game-client',
      ],
    }),
    ignores: ['renderer/*.config.*'],
  },
);
