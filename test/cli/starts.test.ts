import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { writeFiles } from '../game-host/faulty-game.ts';
import { RACE, raceFolder, saveIn, undoTraceIn } from '../game-host/race-game.ts';
import { jsonLines, scratch, vera } from './vera.ts';

async function json(cwd: string, ...args: string[]) {
  const { code, stdout } = await vera([...args, '--json'], { cwd });
  return { exit: code, ...JSON.parse(stdout) };
}

const traceIn = (cwd: string, name: string) => jsonLines(readFileSync(join(cwd, name), 'utf8'));

describe('vera run', () => {
  test('takes options, which the trace keeps for a replay, and gives the outcome', async () => {
    const cwd = raceFolder();
    const args = ['run', 'game.mjs', '--options', '{"goal":2}', '--random', '500', '--out', 'a.jsonl'];
    expect(await json(cwd, ...args)).toMatchObject({ exit: 0, outcome: { winner: 'hare', at: 2 } });
    expect((await vera(args, { cwd })).stdout).toContain('Outcome: { winner: "hare", at: 2 }');
    expect(traceIn(cwd, 'a.jsonl')[0]).toMatchObject({ options: { goal: 2 }, state: { goal: 2 } });
    expect(await json(cwd, 'replay', 'a.jsonl', '--game', 'game.mjs')).toMatchObject({ exit: 0, same: true });
    const ask = async (...more) =>
      (await vera(['ask', 'a.jsonl', 'outcome', '--game', 'game.mjs', ...more], { cwd })).stdout;
    expect([await ask('--json'), await ask('--step', '1', '--json')]).toEqual(['{"winner":"hare","at":2}\n', 'null\n']);
    expect(await json(cwd, 'run', 'game.mjs', '--random', '1')).not.toHaveProperty('outcome');
  });

  test('goes on from a save as its player would have, and the trace replays without the save', async () => {
    const cwd = raceFolder({ 'roll.json': '[{"type":"Roll"}]' });
    const roll = saveIn(cwd, 50);
    writeFileSync(join(cwd, 'player.save'), `\ufeff${readFileSync(join(cwd, 'player.save'))}\r\n`);
    const args = ['run', 'game.mjs', '--from', 'player.save', '--commands', 'roll.json', '--out', 'a.jsonl'];
    expect(await json(cwd, ...args)).toMatchObject({ exit: 0, seed: '77', steps: 1 });
    expect(traceIn(cwd, 'a.jsonl')).toMatchObject([{ from: 'save' }, { turn: 2, effects: [{ effect: { roll } }] }]);
    rmSync(join(cwd, 'player.save'));
    expect(await json(cwd, 'replay', 'a.jsonl', '--game', 'game.mjs')).toMatchObject({ exit: 0, same: true });
  });

  test('refuses a start that it cannot make, and writes over no save', async () => {
    const cwd = raceFolder({
      'cut.save': '{"format":"vera-save","ver',
      'other.mjs': RACE.replace("'race'", "'other'"),
    });
    saveIn(cwd, 50);
    for (const [args, message] of [
      ['run game.mjs --random 1 --options {goal:2}', 'Give JSON'],
      ['run game.mjs --random 1 --from game.mjs', 'game.mjs is not a save'],
      ['run game.mjs --random 1 --from cut.save', 'cut.save is not valid JSON'],
      ['run game.mjs --random 1 --from player.save --options 1', 'cannot be used with'],
      ['run game.mjs --random 1 --from player.save --seed 1', 'cannot be used with'],
      ['run game.mjs --random 1 --from player.save --out player.save', 'would write a trace over'],
      ['run other.mjs --random 1 --from player.save', 'INVALID_SAVE'],
      ['check other.mjs --from player.save', 'INVALID_SAVE'],
      ['open other.mjs --from player.save --no-launch', 'of the game "race", not of "other"'],
      ['open player.save --game other.mjs --no-launch', 'of the game "race", not of "other"'],
    ])
      expect(await vera(args.split(' '), { cwd, env: { VERA_HOME: join(cwd, 'home') } }), args).toMatchObject({
        code: 2,
        stderr: expect.stringContaining(message),
      });
  });
});

test('vera replay follows a game through undo and redo, on changed code too', async () => {
  const cwd = raceFolder();
  undoTraceIn(cwd);
  const replay = (...more) => json(cwd, 'replay', 'undo.vera.jsonl', '--game', 'game.mjs', ...more);
  expect(await replay()).toMatchObject({ exit: 0, same: true, steps: 7 });
  writeFiles(cwd, { 'game.mjs': RACE.replace('by: 1', 'by: 4') });
  expect(await replay('--update')).toMatchObject({ exit: 0, same: false, step: 1 });
  const at = async (step) => Number((await vera(['state', 'undo.vera.jsonl', 'at', '--step', step], { cwd })).stdout);
  expect([await at('3'), await at('4'), await at('6')]).toEqual([8, 4, 8]);
});

describe('vera check', () => {
  const FEW = ['check', 'game.mjs', '--runs', '4', '--steps', '30', '--workers', '1', '--out', 'found'];

  test('counts a reaction that returns only a cue or a follow-up, under each effect of its domain', async () => {
    const { exit, wiring } = await json(raceFolder(), ...FEW);
    const links = wiring.links.map(({ from, to, useful }) => `${from} > ${to}${useful > 0 ? '' : ', in vain'}`);
    expect(exit).toBe(0);
    expect(links.filter((link) => link.includes('reaction')).sort()).toEqual([
      'effect Crowd.Cheer > reaction roar',
      'effect Race.Move > reaction excite',
      'effect Race.Note > reaction excite, in vain',
      'reaction excite > command Cheer',
    ]);
  });

  test.each([
    [['--options', '{"goal":13}'], { options: { goal: 13 } }, 3],
    [['--from', 'player.save'], { from: 'player.save', faults: [{ seed: '77' }] }, 2],
  ])('with %s, a fault has files that start the same way', async (flags, fields, steps) => {
    const cwd = raceFolder();
    saveIn(cwd, 13);
    const report = await json(cwd, ...FEW, ...flags);
    const commands = Array(steps).fill({ type: 'Step' });
    expect(report).toMatchObject({ exit: 1, faults: [{ code: 'INVARIANT', commands }] });
    expect(report).toMatchObject(fields);
    expect((await vera([...FEW, ...flags], { cwd })).stdout).toMatch(new RegExp(`with seed \\d+, ${flags[0]} `));
    rmSync(join(cwd, 'player.save'));
    const [{ scenario, trace }] = report.faults;
    expect(await json(cwd, 'test', 'found')).toMatchObject({
      tests: [{ file: scenario, failures: [{ code: 'INVARIANT' }] }],
    });
    expect(await json(cwd, 'replay', trace, '--game', 'game.mjs')).toMatchObject({ same: true, steps });
  });
});

describe('a scenario', () => {
  const run = async (cwd, ...more) => {
    const { tests, coverage } = await json(cwd, 'test', ...more);
    const failures = tests.map(({ name, failures: [first] }) => [name, first && `${first.line}: ${first.message}`]);
    return { ...Object.fromEntries(failures), coverage };
  };

  test('starts from options or a save, and expects an outcome and what a reaction returned', async () => {
    const cwd = raceFolder();
    const roll = saveIn(cwd, 2);
    writeFiles(cwd, {
      'options.scenario.yaml': `game: game.mjs
options: { goal: 2 }
verify: [determinism, resume, outcome]
steps:
  - do: Step
    expect: { outcome: null, presentation: [{ type: Roar }], effects: [{ effect: Crowd.Cheer, from: Cheer }] }
  - do: Step
    expect: { outcome: { winner: hare }, effects: [{ from: excite, causedBy: Race.Move, count: 0 }] }`,
      'deep/save.scenario.yaml': `game: ../game.mjs
from: ../player.save
verify: [determinism, resume]
steps: [{ do: Roll, expect: { state: { at: 1, 'rolls[1]': ${roll} } } }]`,
      'child.scenario.yaml': 'extends: deep/save.scenario.yaml\nsteps: [{ do: Step, expect: { outcome: { at: 2 } } }]',
    });
    const { coverage, ...results } = await run(cwd, '--coverage');
    expect(results).toStrictEqual({ options: undefined, save: undefined, child: undefined });
    expect(coverage).toMatchObject([{ scenarios: 3, unwired: [], wiring: { steps: 5 } }]);
  });

  test('may pass through a state that breaks an invariant while it sets the scene', async () => {
    const steps = '[{ set: { goal: 13, at: 3 } }, { set: { at: 4 } }, { do: Step }]';
    const cwd = raceFolder({ 'a.scenario.yaml': `game: game.mjs\nverify: [determinism, resume]\nsteps: ${steps}` });
    expect(await json(cwd, 'test')).toMatchObject({ exit: 0, passed: 1 });
  });

  test('fails at the line of a start or an outcome that is wrong', async () => {
    const cwd = raceFolder({ 'plain.mjs': RACE.replace(/outcome: .*/, '').replace("'race'", "'plain'") });
    saveIn(cwd, 2);
    const steps = (expected = 'ok: true') => `steps: [{ do: Step, expect: { ${expected} } }]`;
    writeFiles(cwd, {
      'missing.scenario.yaml': `game: game.mjs\nfrom: gone.save\n${steps()}`,
      'text.scenario.yaml': `game: game.mjs\nfrom: game.mjs\n${steps()}`,
      'foreign.scenario.yaml': `game: plain.mjs\nfrom: player.save\n${steps()}`,
      'seeded.scenario.yaml': `game: game.mjs\nfrom: player.save\nseed: 1\n${steps()}`,
      'early.scenario.yaml': `game: game.mjs\n${steps('outcome: { winner: hare }')}`,
      'late.scenario.yaml': `game: game.mjs\nfrom: player.save\n${steps('outcome: null')}`,
      'endless.scenario.yaml': `game: plain.mjs\n${steps('outcome: null')}`,
    });
    expect(await run(cwd)).toEqual({
      missing: expect.stringMatching(/^2: Cannot read gone.save/),
      text: expect.stringMatching(/^2: game.mjs is not a save/),
      foreign: expect.stringMatching(/^2: INVALID_SAVE/),
      seeded: expect.stringMatching(/^3: A save has its own seed/),
      early: expect.stringMatching(/^2: outcome/),
      late: '3: outcome is not as expected.',
      endless: expect.stringMatching(/^2: The game has no "outcome"/),
    });
  });
});

test.each([['run', '--random', '1'], ['check'], ['open', '--no-launch']])(
  'options that the game refuses are the user’s mistake in vera %s',
  async (subcommand, ...more) => {
    const args = [subcommand, 'fixtures/games/chess/game.ts', '--options', '{"fen":"k7 w - -"}', ...more];
    const { code, stderr } = await vera(args, { env: { VERA_HOME: scratch() } });
    expect([code, stderr]).toEqual([2, expect.stringMatching(/The option "fen" cannot be "k7 w - -"/)]);
  },
);
