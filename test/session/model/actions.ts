// What a user can do. Each action chooses its own arguments from what is on show.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import type { Rng } from '../../../src/core/rng.ts';
import { openContent } from '../../../src/server/opening.ts';
import { COMMANDS, record, VERSIONS } from './hunt.ts';
import type { World } from './world.ts';

type Action = (world: World, rng: Rng) => unknown;

const anyVersion = (rng: Rng) => rng.pick(Object.keys(VERSIONS));
const anyCode = (rng: Rng) => (rng.int(1, 7) === 1 ? undefined : anyVersion(rng));
const commands = (rng: Rng, most: number) => Array.from({ length: rng.int(1, most) }, () => rng.pick(COMMANDS));
const anyBranch = ({ session }: World, rng: Rng) => rng.pick(session.branches.map(({ id }) => id));
const anyStep = ({ session }: World, rng: Rng, least = 0) =>
  rng.int(least, Math.max(least, session.current.history.stepCount));

function anyTrace(world: World, rng: Rng): string {
  const inputs = commands(rng, 8).map((command) => ({ command }));
  const text = record(anyVersion(rng), { seed: String(rng.int(0, 3)) }, inputs);
  world.brought.add(text);
  return text;
}

/** Always the same file, written in place, so that it changes under any branch that was read from it. */
function traceFile(world: World, rng: Rng): string {
  const path = join(world.folder, 'run.vera.jsonl');
  writeFileSync(path, anyTrace(world, rng));
  return path;
}

async function send(world: World, rng: Rng, after?: number): Promise<void> {
  const command = rng.pick(COMMANDS);
  const before = after ?? world.session.current.history.stepCount;
  const { branch, step } = await world.api.send(command, after);
  expect([step, world.api.step(branch, step).command]).toEqual([before + 1, command]);
  expect(world.session.current.version).toBe(world.session.game.version);
}

const OPENING: Record<string, Action> = {
  openGame: ({ api, game }) => api.open(game),
  async openTrace(world, rng) {
    await world.api.open(traceFile(world, rng));
    await world.session.current.loading;
  },
  async paste(world, rng) {
    await openContent(world.workspace, { name: 'pasted text', content: anyTrace(world, rng) });
    await world.session.current.loading;
  },
  async reopen({ api, workspace }, rng) {
    const ids = [workspace.status().replaced ?? [], await api.earlierRuns()].flat().map(({ id }) => id);
    if (ids.length > 0) await api.recover(rng.pick(ids));
  },
  kill: (world, rng) => world.killAndRecover(rng.int(0, 1) ? world.code : anyCode(rng)),
};

const PLAYING: Record<string, Action> = {
  send,
  sendInThePast: (world, rng) => send(world, rng, anyStep(world, rng)),
  async script(world, rng) {
    const path = join(world.folder, 'script.json');
    if (!world.session.script?.commands || rng.int(1, 4) === 1) {
      writeFileSync(path, JSON.stringify(commands(rng, 12)));
      await world.api.loadScript(path);
    }
    await world.api.sendScript(rng.int(1, 6), rng.int(0, 2) ? undefined : anyStep(world, rng));
  },
  edit(world, rng) {
    const path = rng.pick([['gold'], ['beasts', 0, 'hp'], ['beasts', 1, 'hp']]);
    return world.api.revise({ kind: 'value', step: anyStep(world, rng), path, value: rng.int(1, 9) });
  },
  change: (world, rng) =>
    world.api.revise({ kind: 'command', step: anyStep(world, rng, 1), command: rng.pick(COMMANDS) }),
  skip: (world, rng) => world.api.revise({ kind: 'skip', step: anyStep(world, rng, 1) }),
  force: (world, rng) =>
    world.api.revise({
      kind: 'rolls',
      step: anyStep(world, rng, 1),
      rolls: rng.pick([[rng.int(1, 3)], [null, rng.int(1, 4)]]),
    }),
  restart: ({ api }, rng) => api.restart(String(rng.int(0, 3))),
  reload(world, rng) {
    world.code = anyCode(rng);
    return world.api.reload();
  },
  select: (world, rng) => world.api.selectBranch(anyBranch(world, rng)),
  remove: (world, rng) => world.api.removeBranch(anyBranch(world, rng)),
  undo: ({ api, session }, rng) =>
    session.removed.length > 0 && api.restoreBranch(rng.pick(session.removed.map(({ id }) => id))),
  async compare(world, rng) {
    const other = rng.int(0, 2) ? anyBranch(world, rng) : await world.api.addComparison(traceFile(world, rng));
    await world.api.compare(other, world.session.current.id);
  },
};

function chooseGame(world: World, rng: Rng): Promise<void> {
  world.code = anyCode(rng);
  return world.api.attachGame(world.game);
}

function killDuring(world: World, rng: Rng): Promise<void> {
  return world.killDuring(() => rng.pick(Object.values(PLAYING))(world, rng), rng.int(1, 12));
}

/** Mostly play, so that sessions grow deep before something else is opened. */
export function nextAction({ session }: World, rng: Rng): [string, Action] {
  if (!session || rng.int(1, 7) === 1) return rng.pick([...Object.entries(OPENING), ['kill', OPENING.kill]]);
  if (!session.game || rng.int(1, 40) === 1) return ['chooseGame', chooseGame];
  return rng.pick([...Object.entries(PLAYING), ['killDuring', killDuring], ['send', send], ['reload', PLAYING.reload]]);
}
