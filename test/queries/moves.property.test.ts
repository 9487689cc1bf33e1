// The oracle is a plain simulation whose cards are real objects. A game with the same piles is given only what a
// trace can hold of each card: its fields with or without an id, or a bare id.
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { createEngine } from '../../src/core/index.ts';
import * as queries from '../../src/queries/index.ts';
import { record } from '../../src/record/index.ts';
import { historyOf } from '../history/scripted.ts';

const PILES = ['deck', 'hand', 'discard'];
const pick = (list, n) => n % Math.max(1, list.length);
// Two numbers that swap are not taken for a shuffle, as they may be coordinates.
const shuffled = (list, n) =>
  list.length < 3
    ? [...list]
    : list
        .map((item, i) => [((i + 1) * (n + 2) * 7) % 11, item])
        .sort(([a], [b]) => a - b)
        .map(([, item]) => item);

/** Each is one effect on two different piles, and is run on both the simulation and the game. */
const EFFECTS = {
  draw: (s, a, b) => s[a].length > 0 && s[b].push(s[a].pop()),
  take: (s, a, b, n) => s[b].unshift(...s[a].splice(pick(s[a], n), 1)),
  putFirst(s, a, b, n) {
    s[b].splice(pick(s[b], n), 0, ...s[a].slice(0, 1));
    s[a].shift();
  },
  deal: (s, a, b) => s[b].push(...s[a].splice(0, 3)),
  shuffle: (s, a, _, n) => s[a].splice(0, Infinity, ...shuffled(s[a], n)),
  reshuffle: (s, a, b, n) => ([s[b], s[a]] = [shuffled([...s[a], ...s[b]], n), []]),
  newHand(s, a, b) {
    s[PILES.find((pile) => pile !== a && pile !== b)].push(...s[b]);
    s[b] = s[a].splice(0, 2);
  },
  destroy: (s, a, _, n) => s[a].splice(pick(s[a], n), 1),
  create: (s, a, _, __, made) => s[a].push(made),
  discount: (s, a, _, n) => s[a][pick(s[a], n)]?.cost !== undefined && s[a][pick(s[a], n)].cost++,
};

const LOOKS = {
  'objects with ids': (n) => ({ id: n, cost: 0 }),
  'objects with no id': (n) => ({ name: `card ${n}`, cost: 0 }),
  'bare numbers': (n) => n,
  'bare strings': (n) => `card ${n}`,
  'twin strings': (n) => `card ${n % 3}`,
  'twin objects': (n) => ({ name: `card ${n % 3}`, cost: 0 }),
};

const scripts = fc.array(
  fc.tuple(fc.constantFrom(...Object.keys(EFFECTS)), fc.shuffledSubarray(PILES, { minLength: 2 }), fc.nat(20)),
  {
    maxLength: 12,
    size: 'max',
  },
);
const start = (make) => ({ deck: [1, 2, 3, 4, 5, 6].map(make), hand: [7, 8].map(make), discard: [] });

/** Gives the history, and for each step where each real card was and what it cost. */
function play(script, look) {
  const run = (state, index, make) => {
    const [name, [a, b], n] = script[index];
    EFFECTS[name](state, a, b, n, make(20 + index));
  };
  const engine = createEngine({
    name: 'piles',
    setup: () => start(look),
    rules: { Do: ({ index }) => ({ effects: [{ type: 'Pile.Do', index }] }) },
    apply: { 'Pile.Do': (state, { index }) => run(state, index, look) },
  });
  const recording = record(engine);
  const real = start(() => ({ cost: 0 }));
  const places = () =>
    new Map(PILES.flatMap((pile) => real[pile].map((card, index) => [card, { pile, index, cost: card.cost }])));
  const moments = [places()];
  for (const index of script.keys()) {
    engine.dispatch({ type: 'Do', index });
    run(real, index, () => ({ cost: 0 }));
    moments.push(places());
  }
  return { history: historyOf(recording.text()), moments };
}

/** Each step in which the card was made, changed piles or changed its cost, newest first. */
function pastOf(card, moments, hasCost) {
  return moments
    .flatMap((moment, step) => {
      const [then, now] = [moments[step - 1]?.get(card), moment.get(card)];
      if (step === 0 || !now) return [];
      if (!then) return `${step} made`;
      if (then.pile !== now.pile) return `${step} ${then.pile} to ${now.pile}`;
      return hasCost && then.cost !== now.cost ? `${step} cost ${now.cost}` : [];
    })
    .reverse();
}

async function told(history, step, path) {
  const { writes } = await queries.why(history, { step }, path, 99);
  return writes.flatMap(({ cursor, from, change }) => {
    if (from) return from[0] === change.path[0] ? [] : `${cursor.step} ${from[0]} to ${change.path[0]}`;
    return change.op === 'insert' ? `${cursor.step} made` : `${cursor.step} cost ${change.after}`;
  });
}

test.each(Object.keys(LOOKS).filter((name) => !name.startsWith('twin')))(
  'why tells the whole past of %s',
  async (name) => {
    const hasCost = name.startsWith('objects');
    const property = fc.asyncProperty(scripts, async (script) => {
      const { history, moments } = play(script, LOOKS[name]);
      for (const [card, { pile, index }] of moments.at(-1)) {
        const path = hasCost ? [pile, index, 'cost'] : [pile, index];
        expect(await told(history, script.length, path), path.join()).toEqual(pastOf(card, moments, hasCost));
      }
    });
    await fc.assert(property, { seed: 1, numRuns: 200 });
  },
);

test.each(['twin strings', 'twin objects'])(
  'among %s, every move that is told was made by an equal card',
  async (name) => {
    let claims = 0;
    const property = fc.asyncProperty(scripts, async (all) => {
      // Where one twin goes from A to B and another from B to C, the values say that one went from A to C.
      const script = all.filter(([effect]) => effect !== 'newHand');
      const { history, moments } = play(script, LOOKS[name]);
      for (const { pile, index } of moments.at(-1).values()) {
        const { writes } = await queries.why(history, { step: script.length }, [pile, index], 99);
        for (const { cursor, from, change } of writes.filter(
          ({ from, change }) => from && from[0] !== change.path[0],
        )) {
          const [before, state] = [moments[cursor.step - 1], history.stateAt({ step: cursor.step })];
          const arrived = [...moments[cursor.step]].filter(
            ([card, now]) => now.pile === change.path[0] && before.get(card)?.pile === from[0],
          );
          expect(arrived.map(([, now]) => state[now.pile][now.index])).toContainEqual(change.after);
          claims++;
        }
      }
    });
    await fc.assert(property, { seed: 1, numRuns: 200 });
    expect(claims).toBeGreaterThan(400);
  },
);
