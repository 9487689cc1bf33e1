import { expect, test } from 'vitest';
import { createRng } from '../../src/core/index.ts';
import { History } from '../../src/history/history.ts';
import { findText } from '../../src/queries/find-text.ts';
import * as queries from '../../src/queries/index.ts';
import { FAILING, HEADER, historyOf } from '../history/scripted.ts';

const failing = historyOf(FAILING);
const label = ({ step, effect }) => (effect === undefined ? `${step}` : `${step}#${effect}`);

/** Every stop from one end, as `step#effect`. */
async function walk(direction, next) {
  const stops = [];
  for (let at = { step: direction > 0 ? 0 : 6 }, to; (to = await next(at)) && label(to) !== label(at); at = to) {
    stops.push(label(to));
  }
  return stops.join(' ');
}

test.each([
  ['effect', 1, '', '1#0 2#1 2#2 3 4 5#3 6#4'],
  ['effect', -1, '', '6#4 5#3 4 3 2#2 2#1 1#0 0'],
  ['step', 1, '', '1 2 3 4 5 6'],
  ['step', -1, '', '5 4 3 2 1 0'],
  ['turn', 1, '', '1 2 3 6'],
  ['turn', -1, '', '3 2 1 0'],
  ['effect', 1, 'type:Combat.Hit', '1#0 2#1'],
  ['step', -1, 'domain:Combat', '2 1'],
])('move by %s, %i, with the filter "%s"', async (unit, direction, filter, stops) => {
  expect(await walk(direction, (at) => queries.move(failing, at, unit, direction, filter))).toBe(stops);
});

test.each([
  [['source:slay'], 1, '2#2'],
  [['hp'], 1, '5#3 6#4'],
  [['hp < 0'], 1, '6#4'],
  [['foes[*].hp <= 2'], -1, '2#1 1#0'],
  [['foes.length', 'bag[7] = 3'], 1, '2#2 4'],
  [['is:rejected'], -1, '3'],
  [['hp > 5'], 1, ''],
])('breakpoints %j, %i', async (breakpoints, direction, stops) => {
  const next = async (at) => (await queries.nextBreak(failing, at, direction, breakpoints))?.cursor;
  expect(await walk(direction, next)).toBe(stops);
});

test('state search finds keys and values, counts them all, and pauses on the way', async () => {
  const state = { Wolf: 1, pack: [{ name: 'grey WOLF' }, 'dog'], dens: new Map([['wolfden', new Set(['wolf'])]]) };
  const { total, rows } = await queries.search(new History({ ...HEADER, state }), { step: 0 }, '', 'wolf', 3);
  expect([total, ...rows.map(({ path }) => path)]).toEqual([4, ['Wolf'], ['pack', 0, 'name'], ['dens', 'wolfden']]);
  expect([...findText({ cells: new Uint8Array(100_000) }, '7', 5)].length).toBeGreaterThan(10);
});

test('timelines and plots agree with a count of every effect, while the history grows', () => {
  const rng = createRng(1);
  const history = new History({ ...HEADER, state: { n: 0 } });
  const all = [];
  const starts = [];
  let n = 0;
  for (let round = 0; round < 30; round++) {
    for (let i = 0; i < 100; i++) {
      const turn = history.stepCount >> 3;
      const calls = [
        { kind: 'rule', name: 'r' },
        { kind: 'reaction', name: 'x', trigger: null },
      ];
      const error = rng.chance(0.02) ? { code: 'GAME_THREW', message: '', chain: [] } : undefined;
      starts.push({ at: all.length, step: history.stepCount + 1, error, turn });
      const effects = Array.from({ length: rng.int(0, 4) }, () => {
        const [domain, call] = [`D${rng.int(0, round)}`, rng.int(0, 1)];
        const changes =
          !error && rng.chance(0.7) ? [{ op: 'set', path: ['n'], before: n, after: (n = rng.u32()) }] : [];
        all.push({ domain, call, n });
        return { effect: { type: `${domain}.E`, n }, call, changes };
      });
      history.append({ turn, rng: 0, calls, effects, error });
    }
    const from = rng.int(0, all.length >> 1);
    const [to, count] = [rng.int(from + 9, all.length - 1), rng.int(1, 9)];
    const split = (items, idOf) =>
      Array.from({ length: count }, (_, bucket) =>
        items.filter((item, i) => Math.floor(((idOf(item, i) - from) * count) / (to - from)) === bucket),
      );
    const buckets = split(all, (_, id) => id);
    for (const filter of ['', 'n>2000000000']) {
      while (queries.steps(history, 0, 0, filter).partial);
      const counts = (keep) => buckets.map((each) => each.filter((e) => keep(e) && (!filter || e.n > 2e9)).length);
      expect(queries.timeline(history, from, to, count, filter).lanes).toEqual(
        [...new Set(all.map(({ domain }) => domain))].map((domain) => ({
          domain,
          effects: counts((e) => e.domain === domain),
          reactions: counts((e) => e.domain === domain && e.call === 1),
        })),
      );
    }
    const firsts = (keep) => split(starts.filter(keep), ({ at }) => at).flatMap((each) => each[0]?.step ?? []);
    const { failures, turns, turnBefore } = queries.timeline(history, from, to, count);
    expect(turnBefore).toBe(starts.findLast(({ at }) => at < from)?.turn);
    expect(failures.map(({ step }) => step)).toEqual(firsts(({ error }) => error));
    const turnStarts = split(
      starts.filter(({ step }) => step % 8 === 1),
      ({ at }) => at,
    ).filter((each) => each.length > 0);
    expect(turns.map(({ at }) => at)).toEqual(turnStarts.flatMap((each) => [...new Set([each[0].at, each.at(-1).at])]));
    while (queries.plot(history, 'n', from, to, count).partial);
    const values = buckets.map((each) => each.map((e) => e.n));
    expect(queries.plot(history, 'n', from, to, count)).toEqual({
      min: values.map((each) => Math.min(...each)),
      max: values.map((each) => Math.max(...each)),
      last: values.map((each) => each.at(-1)),
    });
  }
});
