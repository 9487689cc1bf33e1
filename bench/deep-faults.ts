// Faults found, and the seconds to each, on the games of bench/deep: `vera check` with its default settings, beside
// Jazzer.js, fast-check's model-based runs and boardgame.io's random bot. Each has two processes, and its time runs
// from their start to the first sight of a fault. Arguments: the seconds that each peer gets on each game, a seed, a game.
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { createInterface } from 'node:readline';
import { pathToFileURL } from 'node:url';
import { buildSync } from 'esbuild';
import { rounded } from './harness/measure.ts';

/** The last was kept aside while the search was tuned. */
const GAMES = ['keep', 'station', 'caravan', 'tower'];
const FAULTS = 8;
const OURS = 'vera check';
const [seconds, seed] = [Number(process.argv[2] ?? 20), Number(process.argv[3] ?? 0)];
/** The addon of Jazzer.js needs glibc 2.38. On an older Linux, set this to a Node that runs on a newer one. */
const JAZZER_NODE = process.env.JAZZER_NODE ?? process.execPath;
const hasJazzer = spawnSync(JAZZER_NODE, ['-e', `require('@jazzer.js/fuzzer')`], { cwd: 'bench' }).status === 0;
const FOLDER = resolve('bench/.vera/deep-faults');

function bundle(entry: string, name: string, format: 'esm' | 'cjs'): string {
  const outfile = resolve(FOLDER, name);
  const alias = { 'vera-kit': './src/core/index.ts' };
  buildSync({
    entryPoints: [entry],
    outfile,
    format,
    alias,
    bundle: true,
    platform: 'node',
    packages: 'external',
    logLevel: 'error',
  });
  return outfile;
}

function script(name: string, text: string): string {
  writeFileSync(resolve(FOLDER, name), text);
  return resolve(FOLDER, name);
}

/** For each contender, the arguments of Node for each of its processes. */
function contenders(name: string): Record<string, string[][]> {
  const module = resolve(`bench/deep/${name}.ts`);
  const url = (path: string): string => JSON.stringify(pathToFileURL(path).href);
  const game = bundle(module, `${name}.cjs`, 'cjs');
  const peer = (run: string): string[][] => {
    const finders = bundle('bench/peers/fault-finders.ts', 'finders.mjs', 'esm');
    const text = `import { ${run} } from ${url(finders)}; import game from ${url(game)}; ${run}(game.default, +process.argv[2]);`;
    return [1, 2].map((n) => [script(`${run}.mjs`, text), `${2 * seed + n}`]);
  };

  const ours = `import { checkGame } from '../../../src/game-host/check-game.ts';
    import { bundleWithSources } from '../../../src/game-host/check-workers.ts';
    const [module, onFault] = [${JSON.stringify(module)}, (cause) => console.log('found', cause.split(' ')[2])];
    await checkGame(module, bundleWithSources(module), { seed: '${seed}', workers: 2, onProgress() {}, onFault });`;

  // Only the game is instrumented. The two processes share a corpus, and one of them is also guided by compared values.
  const finders = JSON.stringify(bundle('bench/peers/fault-finders.ts', 'finders.cjs', 'cjs'));
  const target = script(
    'target.cjs',
    `exports.fuzz = require(${finders}).fuzzTarget(require(${JSON.stringify(game)}).default);`,
  );
  const corpus = resolve(FOLDER, `corpus-${name}`);
  mkdirSync(corpus);
  const jazzer = (values: number): string[] => [
    ...[
      'bench/node_modules/@jazzer.js/core/dist/cli.js',
      target,
      corpus,
      '--sync',
      '-i',
      `${name}.cjs`,
      '--disableBugDetectors',
      '.*',
    ],
    ...['--', `-seed=${2 * seed + 1 + values}`, '-max_len=1002', '-len_control=0', `-use_value_profile=${values}`],
  ];
  return {
    // It has to lie outside bench/, which is another package, to find the rest of its own.
    [OURS]: [[bundle(script('ours.ts', ours), resolve('.vera/deep-faults.mjs'), 'esm')]],
    ...(hasJazzer && { 'Jazzer.js': [jazzer(0), jazzer(1)] }),
    'fast-check': peer('runFastCheck'),
    RandomBot: peer('runRandomBot'),
  };
}

/** The seconds to each fault, in the order found. Only the check may end by itself. */
async function race(contender: string, processes: string[][]): Promise<Map<string, number>> {
  const found = new Map<string, number>();
  const began = performance.now();
  const options = { env: { ...process.env, NODE_ENV: 'production' }, killSignal: 'SIGKILL' as const };
  const timeout = contender === OURS ? undefined : seconds * 1000;
  const endings = processes.map(async (args) => {
    const child = spawn(contender === 'Jazzer.js' ? JAZZER_NODE : process.execPath, args, { ...options, timeout });
    let errors = '';
    child.stderr.on('data', (text) => (errors = (errors + text).slice(-2000)));
    createInterface(child.stdout).on('line', (line) => {
      const name = /^found (\w+)$/.exec(line)?.[1];
      if (name && !found.has(name)) found.set(name, rounded((performance.now() - began) / 1000));
    });
    const [code] = await once(child, 'close');
    if (timeout ? !child.killed : code !== 0) throw new Error(`${contender} failed:\n${errors}`);
  });
  await Promise.all(endings);
  return found.set('(ended)', rounded((performance.now() - began) / 1000));
}

rmSync(FOLDER, { recursive: true, force: true });
mkdirSync(FOLDER, { recursive: true });
const summary: Record<string, object> = {};
for (const name of GAMES.filter((each) => each === (process.argv[4] ?? each))) {
  const results = new Map<string, Map<string, number>>();
  for (const [contender, processes] of Object.entries(contenders(name)))
    results.set(contender, await race(contender, processes));
  console.log(`${name}: seconds to each fault`);
  console.table(Object.fromEntries([...results].map(([contender, found]) => [contender, Object.fromEntries(found)])));

  const times = new Map([...results].map(([contender, found]) => [contender, [...found.values()].slice(0, -1)]));
  const ours = times.get(OURS)!;
  const peers = [...times].flatMap(([contender, list]) => (contender === OURS ? [] : [list]));
  /** How many times as long the quickest peer takes to find this many. One that never does counts as its whole time. */
  const lead = (count: number): string => {
    const best = Math.min(...peers.map((list) => list[count - 1] ?? Infinity));
    return count === 0 || count > ours.length
      ? 'none'
      : `${best > seconds ? '> ' : ''}${rounded(Math.min(best, seconds) / ours[count - 1]!)}x`;
  };
  const most = Math.max(...peers.map((list) => list.length));
  summary[name] = {
    ...Object.fromEntries([...times].map(([contender, list]) => [contender, `${list.length}/${FAULTS}`])),
    'lead to the best peer’s count': lead(most),
    'lead to our count': lead(ours.length),
  };
}
console.log(`Faults found, with ${seconds} s for each peer`);
console.table(summary);
if (!hasJazzer) console.log('Jazzer.js does not load here, and is left out. See JAZZER_NODE in bench/deep-faults.ts.');
