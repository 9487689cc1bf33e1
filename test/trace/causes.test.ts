import { expect, test } from 'vitest';
import { treeOf } from '../../renderer/charts/tree-model.ts';
import { createEngine } from '../../src/core/index.ts';
import * as queries from '../../src/queries/index.ts';
import { whyJson } from '../../src/queries/json.ts';
import { record } from '../../src/record/index.ts';
import { stepLines } from '../../src/text/step.ts';
import { cuesOf } from '../../src/trace/entries.ts';
import { historyOf } from '../history/scripted.ts';

/** A kill, to which one reaction gives only a cue, one a follow-up, and one nothing. */
function play(cue = 'thud') {
  const engine = createEngine({
    name: 'causes',
    setup: () => ({ gold: 0 }),
    rules: {
      Attack: () => ({ effects: [{ type: 'Combat.Kill' }], presentation: ['swing'] }),
      Loot: () => ({ effects: [{ type: 'Item.Gold' }] }),
    },
    reactions: {
      'Combat.Kill': { sound: () => ({ effects: [], presentation: [cue] }), idle: () => [] },
      'Combat.*': { plunder: () => ({ effects: [], commands: [{ type: 'Loot' }] }) },
    },
    apply: { 'Combat.Kill': () => {}, 'Item.Gold': (state) => void state.gold++ },
  });
  const recording = record(engine);
  const { presentation } = engine.dispatch({ type: 'Attack' });
  return { history: historyOf(recording.text()), presentation };
}

test("a reaction's cues and follow-ups are in the terminal's tree and the window's", () => {
  const { history, presentation } = play();
  expect([...stepLines(history.placed(1))]).toEqual([
    'Step 1  turn 0  Attack',
    '└─ rule Attack presented "swing"',
    '   └─ #0 Combat.Kill',
    '      ├─ reaction sound presented "thud"',
    '      └─ reaction plunder',
    '         └─ rule Loot (follow-up)',
    '            └─ #1 Item.Gold',
    '                 gold 0 → 1',
  ]);
  const outline = ({ title, children }) => (children.length > 0 ? `${title}(${children.map(outline)})` : title);
  expect(outline(treeOf(queries.step(history, 1)))).toBe('Attack(Attack(Combat.Kill(sound,plunder(Loot(Item.Gold)))))');
  expect(cuesOf(history.step(1))).toEqual(presentation);
});

test('why goes from a follow-up to the effect that its reaction answered', async () => {
  const answer = await queries.whyAtMoment(play().history, { step: 1 }, 'gold', 9);
  expect(whyJson(answer, false).chain.map(({ effect }) => effect.type)).toEqual(['Item.Gold', 'Combat.Kill']);
});

test("a reaction's cue is compared", async () => {
  const found = await queries.diff(play().history, play('clang').history);
  expect(found).toMatchObject({ kind: 'presentation', source: { name: 'sound' }, a: 'thud', b: 'clang' });
});
