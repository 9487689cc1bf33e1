// Random sessions, held to two rules: every branch's export replays exactly on the code that it names, and nothing that
// was made is out of reach. `SEEDS=100-600 npx vitest run test/session/model` tries other seeds.
import { expect, test } from 'vitest';
import { createRng } from '../../../src/core/rng.ts';
import type { Workspace } from '../../../src/server/workspace.ts';
import { problemOf } from '../../../src/values/user-error.ts';
import { scratch } from '../../cli/vera.ts';
import { nextAction } from './actions.ts';
import { World } from './world.ts';

const ACTIONS = 60;
const [first, last = first] = (process.env.SEEDS ?? '1-12').split('-').map(Number);

/** Gives the name of each action that was not refused. */
async function playSession(seed: number, sabotage?: (workspace: Workspace) => void): Promise<string[]> {
  const [world, rng] = [new World(scratch(), sabotage), createRng(BigInt(seed))];
  const done: string[] = [];
  try {
    for (let i = 0; i < ACTIONS; i++) {
      const [name, action] = nextAction(world, rng);
      done.push(name);
      try {
        await action(world, rng);
      } catch (error) {
        // Such as a step that is not there, or a save that does not load. The rules hold after those too.
        if (problemOf(error).code === 'INTERNAL') throw error;
        done[i] += ' (refused)';
      }
      world.check();
    }
    await world.checkNothingIsLost();
    return done;
  } catch (error) {
    error.message += `\nSeed ${seed}, after: ${done.join(', ')}`;
    throw error;
  } finally {
    await world.workspace.stop();
  }
}

test('random sessions keep both rules', { timeout: 60_000 + 2000 * (last - first) }, async () => {
  const done = new Set<string>();
  for (let seed = first; seed <= last; seed++) for (const name of await playSession(seed)) done.add(name);
  const kinds = 'send sendInThePast script edit change skip force restart reload select remove undo compare';
  if (last - first > 10)
    expect([...done]).toEqual(
      expect.arrayContaining(`${kinds} chooseGame openGame openTrace paste reopen kill killDuring`.split(' ')),
    );
});

/** Changes each session that a workspace makes. */
const inEachSession = (change) => (workspace: Workspace) => {
  const make = workspace.newSession.bind(workspace);
  workspace.newSession = (...args) => {
    const session = make(...args);
    change(session);
    return session;
  };
};

test.each([
  [
    'a branch that is taken for today’s code',
    'replays on the code that it names',
    (session) => {
      const playing = session.playing.bind(session);
      session.playing = () => ((session.current.version = playing().version), playing());
    },
  ],
  [
    'a removal with no undo',
    'nothing that was made is out of reach',
    (session) => (session.remove = (branch) => (session.release(branch), session.store.discard(branch.history))),
  ],
])('the rules catch %s', async (_name, rule, change) => {
  const sessions = async () => {
    for (let seed = 1; seed <= 12; seed++) await playSession(seed, inEachSession(change));
  };
  await expect(sessions()).rejects.toThrow(rule);
});
