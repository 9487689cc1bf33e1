import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { runInNewContext } from 'node:vm';
import { gzipSync } from 'node:zlib';
import { build, type BuildOptions } from 'esbuild';
import { expect, test } from 'vitest';
import { jsonLines, ROOT, scratch, vera } from '../cli/vera.ts';

const MOST_GZIPPED_BYTES = 25_700;

/** Bundles the built package, as a game's own bundler would. For a browser, an import of Node's is an error. */
async function bundle(contents: string, options: BuildOptions) {
  const { outputFiles, metafile } = await build({
    stdin: { contents, resolveDir: ROOT },
    absWorkingDir: ROOT,
    // Without it, our tsconfig would lead `vera-kit` to the sources.
    tsconfigRaw: {},
    bundle: true,
    platform: 'browser',
    write: false,
    metafile: true,
    logLevel: 'error',
    ...options,
  });
  return { code: outputFiles[0].text, inputs: Object.keys(metafile.inputs) };
}

test('the runtime is small, and holds no tooling', async () => {
  const { code, inputs } = await bundle(`export * from 'vera-kit'`, { format: 'esm', minify: true });
  expect(gzipSync(code, { level: 9 }).length).toBeLessThan(MOST_GZIPPED_BYTES);

  const built = inputs.filter((path) => path.startsWith('dist/')).map((path) => readFileSync(join(ROOT, path), 'utf8'));
  const folders = built.join('').match(/(?<=^\/\/ src\/)\w+/gm);
  expect(new Set(folders)).toEqual(new Set(['core', 'values']));
});

test.each(['dungeon', 'cards', 'chess'])(
  'a minified %s gives the same trace, with none of Node’s globals',
  async (name) => {
    const commands = jsonLines(readFileSync(join(ROOT, `fixtures/games/${name}/tour.commands.jsonl`), 'utf8'));
    const program = `
    import { createEngine } from 'vera-kit';
    import game from './fixtures/games/${name}/game.ts';
    const engine = createEngine(game, { seed: 42, trace: true });
    for (const command of ${JSON.stringify(commands)}) engine.dispatch(command);
    give(JSON.stringify({ entries: engine.trace.entries, save: engine.save() }));`;
    async function play(minify: boolean) {
      let result = '';
      runInNewContext((await bundle(program, { minify })).code, { give: (text: string) => (result = text) });
      return JSON.parse(result);
    }
    const plain = await play(false);
    expect(plain.entries.some(({ source }) => source.kind === 'reaction')).toBe(true);
    expect(await play(true)).toEqual(plain);
  },
);

test('vera-kit/record in a minified bundle records what vera run and replay agree with', async () => {
  const [game, script] = ['fixtures/games/dungeon/game.ts', 'fixtures/games/dungeon/tour.commands.jsonl'];
  const program = `
    import { createEngine } from 'vera-kit';
    import { record } from 'vera-kit/record';
    import game from './${game}';
    const engine = createEngine(game, { seed: 42 });
    const recording = record(engine);
    for (const command of ${JSON.stringify(jsonLines(readFileSync(join(ROOT, script), 'utf8')))}) engine.dispatch(command);
    give(recording.text());`;
  let input = '';
  runInNewContext((await bundle(program, { minify: true })).code, {
    give: (text: string) => (input = text),
    TextEncoder,
    TextDecoder,
  });
  const out = join(scratch(), 'run.vera.jsonl');
  await vera(['run', game, '--seed', '42', '--commands', script, '--out', out]);
  expect((await vera(['diff', out, '-'], { input })).stdout).toContain('The traces are the same: 96 steps');
  expect((await vera(['replay', '-', '--game', game], { input })).stdout).toContain('The traces are the same');
});
