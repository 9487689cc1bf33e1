import { createEngine, createRng } from 'vera-kit';
import { expect, test } from 'vitest';
import cards from '../../fixtures/games/cards/game.ts';
import chess from '../../fixtures/games/chess/game.ts';
import { itemsOf } from '../../src/view/items.ts';
import { Choices, partsOf } from '../../src/view/parts.ts';

const offer = (commands) => commands.map((command) => ({ command }));
const after = (commands, ...parts) => new Choices(offer(commands), partsOf({ part: parts }));

/** The moves at the end of every run of clicks on lit items: the one that is sent, or those left as buttons. */
function reachable(moves, items, picked = []) {
  const choices = new Choices(moves, picked);
  if (choices.made) return [choices.made];
  const lit = items.flatMap((parts) => choices.next(parts) ?? []);
  if (lit.length === 0 && picked.length > 0) return choices.moves;
  return lit.flatMap((part) => reachable(moves, items, [...picked, part]));
}

test.each([chess, cards])('in $name, each move with fields is made by just one run of clicks', (game) => {
  const [engine, rng] = [createEngine(game), createRng(5)];
  let aimed = 0;
  for (let step = 0; step < 150 && !engine.outcome; step++) {
    const moves = offer(engine.moves());
    const made = reachable(moves, itemsOf(game.view(engine)).map(partsOf));
    const wanted = moves.filter(({ command }) => Object.keys(command).length > 1);
    expect([made.length, new Set(made)]).toEqual([wanted.length, new Set(wanted)]);
    aimed += wanted.filter(({ command }) => command.type !== 'Attack' && (command.target ?? command.to)).length;
    engine.dispatch(rng.pick(moves).command);
  }
  expect(aimed).toBeGreaterThan(0);
});

test('a whole move waits while another could still be meant', () => {
  const [play, aim, drop] = [
    { type: 'Play', card: 1 },
    { type: 'Play', card: 1, target: 2 },
    { type: 'Drop', card: 1 },
  ];
  expect(after([play, aim], { card: 1 }).made).toBeUndefined();
  expect(after([play, drop], { card: 1 }).made).toBeUndefined();
  expect(after([play, drop], { card: 1 }, { type: 'Drop' }).made.command).toBe(drop);
  expect(after([play, play], { card: 1 }).made.command).toBe(play);
  expect(after([aim], { card: 1 }).made).toBeUndefined();
  expect(after([{ type: 'Pass' }]).made).toBeUndefined();
});

test('values are compared as game data', () => {
  const go = { type: 'Go', to: { q: -0, r: 1 }, by: undefined };
  expect(after([go], { to: { r: 1, q: 0 } }).made.command).toBe(go);
  expect(after([go], { to: { r: '1', q: 0 } }).moves).toEqual([]);
});
