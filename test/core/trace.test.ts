import { expect, test } from 'vitest';
import { createEngine, Trace } from 'vera-kit';
import { doing, gameWith } from './games.ts';

const rule = { kind: 'rule', name: 'Attack' };

test('a trace stands alone, and finds each reaction’s parent', () => {
  const trace = new Trace();
  trace.record({ type: 'Unseen' }, rule, 0);
  trace.enabled = true;
  const hits = [{ type: 'Hit' }, { type: 'Hit' }];
  for (const hit of hits) trace.record(hit, rule, 1);
  trace.record({ type: 'Bleed', n: 1 }, { kind: 'reaction', name: 'Attack', trigger: hits[0] }, 1);
  trace.record({ type: 'Bleed', n: 2 }, { kind: 'reaction', name: 'wound', trigger: { type: 'Hit' } }, 1);
  hits[0].type = 'Changed';

  expect(trace.entries.map(({ id, parent }) => [id, parent])).toEqual([
    [0, null],
    [1, null],
    [2, 0],
    [3, 1],
  ]);
  expect(trace.fromRule('Attack')).toEqual([{ type: 'Hit' }, { type: 'Hit' }]);
  expect([{ n: 2, type: 'Bleed' }, { type: 'Bleed' }].map((effect) => trace.contains(effect))).toEqual([true, false]);
  expect(trace.effectsMatching(({ n }) => n > 1)).toEqual([{ type: 'Bleed', n: 2 }]);
});

test('an engine traces only while its trace is enabled', () => {
  const engine = createEngine(gameWith());
  engine.dispatch(doing('Add'));
  engine.trace.enabled = true;
  engine.dispatch(doing('Add'));
  expect(engine.trace.entries).toEqual([
    { id: 0, turn: 1, effect: { type: 'Add' }, parent: null, source: { kind: 'rule', name: 'Do' } },
  ]);
});
