import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { scratch, vera } from '../cli/vera.ts';
import { writeZoo } from '../game-host/zoo-game.ts';
import { launch } from './debugger.ts';

/** The zoo played by hand. Each input has a `tag` of its own, and an edit names its animal by id. */
function oracle(inputs) {
  const state = { field: [], pen: [], gold: 0, sides: 6, dice: [] };
  const steps = inputs.map(({ command, edit }) => {
    if (edit) {
      const animal = [...state.field, ...state.pen].find(({ id }) => id === edit.id);
      if (animal) animal.hp = edit.hp;
      return { did: animal ? 'edited' : 'unfit', state: structuredClone(state) };
    }
    const { type, id, by, index } = command;
    const animal = state.field[index % state.field.length];
    if (type === 'Spawn') state.field.unshift({ id, hp: 10 });
    if (type === 'Earn') state.gold += by;
    if (animal && type === 'Hit') animal.hp--;
    if (animal && type !== 'Hit') state.field = state.field.filter((other) => other !== animal);
    if (animal && type === 'Catch') state.pen.push(animal);
    return { did: `${type} ${id ?? by ?? `${index} ${animal?.id}`}`, state: structuredClone(state) };
  });
  return { steps, stateAt: (step) => steps[step - 1]?.state ?? oracle([]).start, start: state };
}

const action = fc.record({
  kind: fc.constantFrom('send', 'send', 'send', 'skip', 'edit', 'edit', 'change', 'fork', 'select'),
  type: fc.constantFrom('Spawn', 'Spawn', 'Spawn', 'Hit', 'Hit', 'Kill', 'Catch', 'Earn'),
  n: fc.noBias(fc.nat(999)),
  m: fc.noBias(fc.nat(999)),
});

test.each([1, 2])('steps keep their identity, and edits their animal, through random what-ifs (%i)', async (seed) => {
  const folder = scratch();
  const game = writeZoo(folder);
  const { rpc, state, status, exported } = await launch([game]);
  const branches = new Map([[0, []]]);
  const seen = new Set();
  let tags = 0;
  for (const [count, { kind, type, n, m }] of fc.sample(action, { seed, numRuns: 130 }).entries()) {
    const from = status().session.branch;
    const old = branches.get(from);
    const tag = ++tags;
    const command = { type, ...(type === 'Spawn' ? { id: tag } : type === 'Earn' ? { by: m + 1 } : { index: m }) };
    const step = 1 + (n % old.length);
    const { field = [] } = count < 12 ? {} : oracle(old).stateAt(step);
    let inputs = old;
    if (kind === 'send' || count < 12 || old.length < 4) {
      inputs = [...old, { tag, command }];
      await rpc.send(command);
    } else if (kind === 'skip') {
      inputs = old.toSpliced(step - 1, 1);
      await rpc.revise({ kind: 'skip', step });
    } else if (kind === 'change' && old[step - 1].command) {
      inputs = old.with(step - 1, { tag: old[step - 1].tag, command });
      await rpc.revise({ kind: 'command', step, command });
    } else if (kind === 'edit' && field.length > 0) {
      const [index, hp] = [m % field.length, 100 * tag];
      inputs = old.toSpliced(step, 0, { tag, edit: { id: field[index].id, hp } });
      await rpc.revise({ kind: 'value', step, path: ['field', index, 'hp'], value: hp });
    } else if (kind === 'fork') {
      inputs = [...old.slice(0, -2), { tag, command }];
      await rpc.send(command, old.length - 2);
    } else if (kind === 'select') {
      await rpc.selectBranch([...branches.keys()].at(-1 - (n % Math.min(5, branches.size))));
      continue;
    }
    const id = status().session.branch;
    branches.set(id, inputs);
    const [before, now] = [oracle(old).steps, oracle(inputs).steps];
    expect(await state()).toEqual(now.at(-1).state);
    const { rows } = await rpc.steps(id, 0, 999);
    expect(rows.map(({ error }) => error?.code)).toEqual(
      now.map(({ did }) => (did === 'unfit' ? 'EDIT_DOES_NOT_FIT' : undefined)),
    );
    if (id === from) continue;

    const was = inputs.map((input) => old.findIndex((other) => other.tag === input.tag));
    const differing = now.flatMap(({ did }, i) => (was[i] >= 0 && before[was[i]].did !== did ? i + 1 : []));
    const marked = await rpc.playedDifferently(
      from,
      id,
      [...now.keys()].map((i) => i + 1),
    );
    // An edit whose animal is now in the other list is marked too.
    const isMovedEdit = (at) => now[at - 1].did === 'edited' && !differing.includes(at);
    expect([...marked.keys()].filter((at) => !isMovedEdit(at))).toEqual(differing);
    for (const at of differing) seen.add(`${before[was[at - 1]].did} to ${now[at - 1].did}`);

    const other = [...branches.keys()][m % branches.size];
    const numbers = await Promise.all(inputs.map((_, i) => rpc.sameStep(id, i + 1, other)));
    expect(numbers.map((number) => number ?? 0)).toEqual(
      inputs.map((input) => 1 + branches.get(other).findIndex((each) => each.tag === input.tag)),
    );
  }
  expect(seen).toContain('edited to unfit');

  const trace = join(folder, 'run.vera.jsonl');
  writeFileSync(trace, await exported());
  expect(await vera(['replay', trace, '--game', game])).toMatchObject({ code: 0 });
});
