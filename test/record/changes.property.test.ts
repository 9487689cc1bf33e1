import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { createEngine } from 'vera-kit';
import { watchEngine } from '../../src/record/watch.ts';
import { applyChanges, revertChanges } from '../../src/values/change.ts';
import { dump, gameState, naiveCopy, program, runProgram, Vec2 } from './programs.ts';

const dispatches = fc.array(fc.record({ programs: fc.array(program, { maxLength: 3 }), fails: fc.boolean() }), {
  maxLength: 4,
});

function gameOf(start, programs) {
  return {
    name: 'writes',
    classes: { Vec2 },
    setup: () => start,
    rules: {
      Run: ({ indexes, fails }) => ({
        effects: [...indexes.map((index) => ({ type: 'Write', index })), ...(fails ? [{ type: 'Fail' }] : [])],
      }),
    },
    apply: {
      Write: (state, { index }) => runProgram(state, programs[index]),
      Fail: (state) => {
        state.halfDone = 1;
        throw new Error('planned');
      },
    },
  };
}

describe.each([true, false])('checked: %s', (checked) => {
  test('changes lead to a deep copy taken after each effect, forward and back, and a failure undoes all', () => {
    const property = fc.property(gameState, dispatches, (start, planned) => {
      const programs = planned.flatMap((dispatch) => dispatch.programs);
      const engine = createEngine(gameOf(start, programs), { checked });
      const steps = [];
      const replayed = watchEngine(engine, (step) => steps.push(step)).header.state;
      let oracle = naiveCopy(start);
      let next = 0;

      for (const { programs: own, fails } of planned) {
        const indexes = own.map(() => next++);
        const copies = [oracle];
        for (const index of indexes) {
          copies.push(naiveCopy(copies.at(-1)));
          runProgram(copies.at(-1), programs[index]);
        }
        const send = () => engine.dispatch({ type: 'Run', indexes, fails });
        if (fails) expect(send).toThrow('planned');
        else send();

        const effects = steps.at(-1).effects.slice(0, indexes.length);
        effects.forEach(({ changes }, i) => {
          applyChanges(replayed, changes);
          expect(dump(replayed)).toBe(dump(copies[i + 1]));
        });
        for (let i = effects.length - 1; i >= 0; i--) {
          revertChanges(replayed, effects[i].changes);
          expect(dump(replayed)).toBe(dump(copies[i]));
        }
        if (!fails) {
          oracle = copies.at(-1);
          for (const { changes } of effects) applyChanges(replayed, changes);
        }
        expect(dump(engine.state)).toBe(dump(oracle));
      }
    });
    fc.assert(property, { seed: 1, numRuns: 1500 });
  });
});
