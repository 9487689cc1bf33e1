// A small game in several versions, with entities that come and go, rolls, a refusal and a failure.
import { inputOf, Replayer, startOf } from '../../../src/sandbox/replay.ts';
import { decodeHeader, decodeStep } from '../../../src/trace/read.ts';
import { encodeHeader, encodeStep } from '../../../src/trace/write.ts';

export const VERSIONS = {
  first: { power: 1, gold: 0, bounty: 3 },
  /** As when only a comment has changed. */
  reworded: { power: 1, gold: 0, bounty: 3 },
  stronger: { power: 2, gold: 0, bounty: 3 },
  /** It differs only once something has been killed, so early steps agree. */
  generous: { power: 1, gold: 0, bounty: 7 },
  richer: { power: 1, gold: 4, bounty: 3 },
};
export type Version = keyof typeof VERSIONS;

export const COMMANDS = ['Hit', 'Hit', 'Hit', 'Spawn', 'Buy', 'Gamble', 'Wait'].map((type) => ({ type }));

export function hunt(version: Version) {
  const { power, gold, bounty } = VERSIONS[version];
  return {
    name: 'hunt',
    setup: (rng) => ({ gold, nextId: 3, beasts: [1, 2].map((id) => ({ id, hp: rng.int(2, 6) })) }),
    rules: {
      Hit: (_command, { state }, rng) =>
        state.beasts.length === 0
          ? { rejected: 'nothing to hit' }
          : {
              effects: [
                { type: 'Beast.Hurt', id: rng.pick(state.beasts.map(({ id }) => id)), by: power * rng.int(1, 4) },
              ],
            },
      Spawn: (_command, _ctx, rng) => ({ effects: [{ type: 'Beast.Add', hp: rng.int(1, 5) }] }),
      Buy: () => ({ effects: [{ type: 'Gold.Add', by: -2 }] }),
      Gamble: (_command, { state }, rng) => ({ effects: [{ type: 'Gold.Add', by: rng.int(0, state.gold + 1) }] }),
      Wait: () => ({ effects: [] }),
    },
    apply: {
      'Beast.Hurt': (state, { id, by }) => void (state.beasts.find((beast) => beast.id === id).hp -= by),
      'Beast.Add': (state, { hp }) => void state.beasts.push({ id: state.nextId++, hp }),
      'Beast.Die': (state, { id }) =>
        void state.beasts.splice(
          state.beasts.findIndex((beast) => beast.id === id),
          1,
        ),
      'Gold.Add': (state, { by }) => void (state.gold += by),
    },
    reactions: {
      'Beast.Hurt': {
        die: ({ id }, { state }) =>
          state.beasts.find((beast) => beast.id === id).hp > 0 ? [] : [{ type: 'Beast.Die', id }],
      },
      'Beast.Die': { reward: () => [{ type: 'Gold.Add', by: bounty }] },
    },
    invariants: { solvent: (state) => state.gold >= 0 },
  };
}

/** The trace that a version gives, on an engine of its own. */
export function record(version: Version, start, inputs): string {
  const replayer = new Replayer(hunt(version), start);
  return [encodeHeader(replayer.watch.header), ...inputs.map((input) => encodeStep(replayer.play(input))), ''].join(
    '\n',
  );
}

/** The trace that a version gives for the start and the inputs of another. */
export function replayed(version: Version, trace: string): string {
  const [header, ...lines] = trace.trimEnd().split('\n');
  return record(
    version,
    startOf(decodeHeader(header)),
    lines.map((line) => inputOf(decodeStep(line))),
  );
}
