// Random trees of marks, against deep copies. The handlers are impure: each runs a program once and then forgets it.
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { createEngine, createRng } from 'vera-kit';
import { watchEngine } from '../../src/record/watch.ts';
import { applyChanges } from '../../src/values/change.ts';
import { clone } from '../../src/values/clone.ts';
import { equal } from '../../src/values/equal.ts';
import { changesOf } from '../../src/trace/entries.ts';
import { dump, gameState, naiveCopy, program, runProgram, Vec2 } from '../record/programs.ts';

const action = fc.oneof(
  { weight: 3, arbitrary: fc.record({ programs: fc.array(program, { maxLength: 3 }), fails: fc.boolean() }) },
  fc.record({ edit: program, fails: fc.boolean() }),
  { weight: 2, arbitrary: fc.constant({ mark: true }) },
  { weight: 3, arbitrary: fc.record({ restore: fc.nat(20) }) },
);
const actions = fc.array(action, { minLength: 4, maxLength: 16, size: 'max' });

/** Plays the actions on an engine and on plain copies, and calls `compare` after each with what the state should be. */
function play(start, planned, checked, listen) {
  const waiting = [];
  const game = {
    name: 'marks',
    classes: { Vec2 },
    setup: () => start,
    rules: {
      Run: ({ count, fails }, _, rng) => ({
        effects: [...Array(count).fill({ type: 'Write' }), ...(fails ? [{ type: 'Fail' }] : [])],
        presentation: [rng.u32()],
      }),
    },
    apply: {
      Write: (state) => void runProgram(state, waiting.shift()),
      Fail: (state) => (state.half = [state.no.such]),
    },
    derives: { text: { run: dump } },
  };
  const engine = createEngine(game, { checked });
  const compare = listen(engine);
  const rng = createRng(0);
  const rolls = Array.from(planned, () => rng.u32());
  let now = { state: naiveCopy(start), turn: 0 };
  const marks = [];
  for (const each of planned) {
    if (each.mark) marks.push({ ...now, mark: engine.checkpoint() });
    else if ('restore' in each) {
      if (marks.length === 0) continue;
      now = marks[each.restore % marks.length];
      engine.restore(now.mark);
    } else {
      const state = naiveCopy(now.state);
      for (const writes of each.programs ?? [each.edit]) runProgram(state, writes);
      waiting.push(...(each.programs ?? []));
      const edit = (live) => (runProgram(live, each.edit), each.fails && live.no.such);
      const act = () =>
        each.edit
          ? engine.edit('edit', edit)
          : expect(engine.dispatch({ type: 'Run', count: waiting.length, fails: each.fails }).presentation).toEqual([
              rolls[now.turn],
            ]);
      if (each.fails) expect(act).toThrow("reading 'such'");
      else {
        act();
        now = { state, turn: now.turn + (each.edit ? 0 : 1) };
      }
    }
    expect(dump(engine.state)).toBe(dump(now.state));
    expect(engine.derived.text).toBe(dump(now.state));
    expect(JSON.parse(engine.save())).toMatchObject({ dispatches: now.turn, rng: now.turn });
    compare?.(now.state);
  }
}

const runs = Number(process.env.PROPERTY_RUNS ?? 250);
const check = (property, seed) => fc.assert(property, { seed, numRuns: runs });

describe.each([true, false])('checked: %s', (checked) => {
  test('every restore and failure gives exactly the state of a deep copy', () => {
    check(
      fc.property(gameState, actions, (start, planned) => play(start, planned, checked, () => {})),
      1,
    );
  });

  test('a recording’s changes lead to the same states, order of keys included', () => {
    const listen = (engine) => {
      const watch = watchEngine(engine, (step) => step.error || applyChanges(shadow, changesOf(step)));
      const shadow = clone(watch.header.state);
      return (state) => expect(dump(shadow)).toBe(dump(state));
    };
    check(
      fc.property(gameState, actions, (start, planned) => play(start, planned, checked, listen)),
      2,
    );
  });

  test('so do a subscriber’s, but for that order', () => {
    const listen = (engine) => {
      const shadow = naiveCopy(engine.state);
      const changes = [];
      engine.subscribe((step) => changes.push(...step.changes));
      return (state) => {
        applyChanges(
          shadow,
          changes.splice(0).map((change) => ({ ...change, path: keysOf(change.path) })),
        );
        expect(equal(shadow, state)).toBe(true);
      };
    };
    check(
      fc.property(gameState, actions, (start, planned) => play(start, planned, checked, listen)),
      3,
    );
  });
});

/** A path is JavaScript, so JavaScript can read it. */
function keysOf(path) {
  const parts = path.match(/[\w$]+|\[(?:"[^"]*"|[^\]]*)\]/g) ?? [];
  return parts.map((part) => (part.startsWith('[') ? new Function(`return ${part}[0]`)() : part));
}
