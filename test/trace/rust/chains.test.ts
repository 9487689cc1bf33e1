import { createEngine, createRng } from 'vera-kit';
import { expect, test } from 'vitest';
import dungeon from '../../../fixtures/games/dungeon/game.ts';
import { entriesOf, notesOf, parentsOf, reaction, rule, sample, importRust } from './samples.ts';

const sizes = (text) => importRust(text).steps.map((step) => step.effects.length);

test.each(['debug.txt', 'debug-pretty.txt', 'serde.json', 'serde.jsonl'])('kill-chain.%s', (form) => {
  const text = sample(`kill-chain.${form}`);
  expect(entriesOf(text)).toStrictEqual(entriesOf(sample('kill-chain.debug.txt')));
  expect(entriesOf(text)[10]).toEqual({
    turn: 2,
    effect: { type: 'Player.GainXp', value: 40 },
    name: 'reaction_reward',
    parent: 9,
    guessed: false,
  });
  expect(parentsOf(text)).toEqual({ 7: 6, 8: 6, 9: 8, 10: 9 });
  expect(sizes(text)).toEqual([2, 2, 7, 3]);
  expect(importRust(text).notes).toEqual([expect.stringContaining('no state to diff')]);
});

test.each(['.display.txt', '-entries.debug.txt', '-entries.pretty.txt'])('cascade%s', (form) => {
  const text = sample(`cascade${form}`);
  expect(entriesOf(text)).toStrictEqual(entriesOf(sample('cascade.display.txt')));
  expect(parentsOf(text)).toEqual({ 4: 3, 5: 3, 6: 3, 7: 5, 8: 6, 9: 8, 10: 8 });
  expect(sizes(text)).toEqual([1, 10, 1, 2]);
  expect(notesOf(text)).toEqual([]);
});

test('equal triggers give the likeliest parents, marked as guessed', () => {
  const text = sample('ambiguous.display.txt');
  expect(parentsOf(text)).toEqual({ 2: 1, 5: 3, 6: 4 });
  expect(entriesOf(text).flatMap(({ guessed }, id) => (guessed ? id : []))).toEqual([2, 5, 6]);
  expect(notesOf(text)).toEqual([expect.stringContaining('guessed for 3 effects')]);
});

test('a reaction that returned two effects for each of two equal triggers is shared out', () => {
  const text = rule('Hit').repeat(2) + (reaction('Hit', 'A') + reaction('Hit', 'B')).repeat(2);
  expect(parentsOf(text)).toEqual({ 2: 0, 3: 0, 4: 1, 5: 1 });
});

test('a reaction that feeds itself makes a chain', () => {
  expect(parentsOf(rule('Echo') + reaction('Echo', 'Echo').repeat(3))).toEqual({ 1: 0, 2: 1, 3: 2 });
});

test('a trigger is found whatever the order of its sets and maps, and never by a value that only looks alike', () => {
  const effects = ['A({1, 2}, {"a": 1, "b": 2})', 'A([1, 2], {"a": 1, "b": 2})', 'A({"1", "2"}, {"a": 1, "b": 2})'];
  const text = effects.map((effect) => rule(effect)).join('') + reaction('A({2, 1}, {"b": 2, "a": 1})', 'B');
  expect([parentsOf(text), notesOf(text)]).toEqual([{ 3: 0 }, []]);
});

test('a step reaches back to the rule that made a trigger', () => {
  const text = rule('Z', 1, 'z') + rule('A', 1, 'a') + rule('B', 1, 'b') + reaction('A', 'C');
  expect([sizes(text), parentsOf(text)]).toEqual([[1, 3], { 3: 1 }]);
});

test('a trigger that is missing, or recorded a turn earlier, is reported', () => {
  expect(notesOf(reaction('Gone', 'A'))).toEqual([expect.stringContaining('unknown for 1 effect,')]);
  const late = rule('Dawn', 1) + reaction('Dawn', 'Crow', 2) + rule('Walk', 2);
  expect([sizes(late), parentsOf(late)]).toEqual([[2, 1], { 1: 0 }]);
  expect(notesOf(late)).toEqual([expect.stringContaining('another turn')]);
});

test("a parent that is not marked as guessed is the one in an engine's own trace", () => {
  const engine = createEngine(dungeon, { trace: true, checked: false });
  const rng = createRng(1);
  for (let i = 0; i < 1500; i++) engine.dispatch(rng.pick(dungeon.moves(engine)));
  const truth = engine.trace.entries;
  const print = ({ type, ...payload }) => `${type.replace('.', '(')}(${JSON.stringify(JSON.stringify(payload))}))`;
  const lines = truth.map(({ turn, effect, source: { name, trigger } }) =>
    trigger ? reaction(print(trigger), print(effect), turn, name) : rule(print(effect), turn, name),
  );
  const sure = entriesOf(lines.join('')).flatMap(({ guessed, parent }, id) => (guessed ? [] : [[id, parent]]));
  expect(sure).toEqual(sure.map(([id]) => [id, truth[id].parent]));
  expect(sure.filter(([, parent]) => parent !== null).length).toBeGreaterThan(300);
});
