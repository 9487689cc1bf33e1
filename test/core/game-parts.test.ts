// Options, moves, outcome, and what reactions can be listed under and return.
import { expect, test } from 'vitest';
import { createEngine } from 'vera-kit';
import { chainText, doing, failureOf, gameWith } from './games.ts';

const say = (text) => doing({ type: 'Log', text });

test('setup gets a copy of the options, or undefined', () => {
  const options = { players: ['a'] };
  const game = gameWith({ setup: (_, given) => ({ count: given?.players.push('b') }) });
  expect([createEngine(game, { options }).state, createEngine(game).state]).toEqual([
    { count: 2 },
    { count: undefined },
  ]);
  expect(options.players).toEqual(['a']);
});

test.each([false, true])('moves and outcome are values that stay as they were (checked: %s)', (checked) => {
  const game = gameWith({
    moves: ({ state }) => [{ type: 'Do', seen: state.log }],
    outcome: (state) => (state.n > 0 ? { log: state.log } : null),
  });
  const engine = createEngine(game, { checked });
  const [moves, playing] = [engine.moves(), engine.outcome];
  engine.dispatch(doing('Add'));
  const { outcome } = engine;
  expect(engine.dispatch(say('after the end')).rejected).toBeUndefined();
  expect([moves, playing, outcome]).toEqual([[{ type: 'Do', seen: [] }], null, { log: [] }]);
});

test('a game without them has no moves and no outcome, and a faulty one is named', () => {
  const plain = createEngine(gameWith());
  expect([plain.moves(), plain.outcome]).toEqual([[], undefined]);
  const faulty = createEngine(gameWith({ moves: () => ['Do'], outcome: (state) => state.no.such }));
  expect([failureOf(() => faulty.moves()).code, chainText(failureOf(() => faulty.outcome))]).toEqual([
    'BAD_VALUE',
    'outcome test',
  ]);
});

test('a reaction’s follow-ups run after its rule’s, each with its own before the next', () => {
  const reactions = {
    Add: {
      first: () => ({ commands: [{ ...say('reaction'), commands: [say('nested')] }], presentation: ['cue'] }),
      second: () => ({ effects: [{ type: 'Log', text: 'effect' }], commands: [say('last')] }),
    },
  };
  const engine = createEngine(gameWith({ reactions }));
  const result = engine.dispatch({ ...doing('Add'), commands: [say('rule')], presentation: ['rule cue'] });
  expect(engine.state.log).toEqual(['effect', 'rule', 'reaction', 'nested', 'last']);
  expect(result.presentation).toEqual(['rule cue', 'cue']);
});

test('an error in a reaction’s follow-up names the whole chain, and a loop of them ends', () => {
  const failing = (commands) =>
    failureOf(() =>
      createEngine(gameWith({ reactions: { Add: { go: () => ({ commands }) } } })).dispatch(doing('Add')),
    );
  expect(chainText(failing([doing('Throw')]))).toBe(
    'command Do, rule Do, effect Add, reaction go, command Do, rule Do, effect Throw',
  );
  expect(failing([doing('Add')]).code).toBe('WORK_LIMIT');
});

test.each([
  [{ rejected: 'no' }, 'only a rule'],
  [{ efects: [] }, 'Did you mean "effects"'],
  [{ type: 'Log' }, 'unknown key "type"'],
  [{ commands: {} }, 'not an array'],
])('a reaction that returns %j is refused', (output, message) => {
  const engine = createEngine(gameWith({ reactions: { Add: { bad: () => output } } }));
  expect(failureOf(() => engine.dispatch(doing('Add'))).detail).toContain(message);
});

test('Domain.* covers a domain’s effects, after the exact type’s reactions', () => {
  const note =
    (text) =>
    ({ type }) => [{ type: 'Log', text: `${text} ${type}` }];
  const hit = (state) => void state.n++;
  const engine = createEngine(
    gameWith({
      apply: { 'Combat.Hit': hit, 'Combat.Area.Burn': hit, 'Combatant.Join': () => {} },
      reactions: { 'Combat.*': { any: note('any') }, 'Combat.Hit': { exact: note('exact') } },
      derives: { hits: { run: ({ n }) => n, on: ['Combat.*'] } },
    }),
    { checked: true },
  );
  expect(engine.derived.hits).toBe(0);
  engine.dispatch(doing('Combat.Hit', 'Combatant.Join', 'Combat.Area.Burn'));
  expect([...engine.state.log, engine.derived.hits]).toEqual([
    'exact Combat.Hit',
    'any Combat.Hit',
    'any Combat.Area.Burn',
    2,
  ]);
  const misspelt = gameWith({ apply: { 'Combat.Hit': hit }, reactions: { 'Combta.*': {} } });
  expect(failureOf(() => createEngine(misspelt)).detail).toContain('Did you mean "Combat.*"');
});

test('asking the trace of an engine that never traced is an error', () => {
  const engine = createEngine(gameWith());
  engine.dispatch(doing('Add'));
  const { trace } = engine;
  for (const ask of [
    () => trace.entries,
    () => trace.contains({ type: 'Add' }),
    () => trace.fromRule('Do'),
    () => trace.effectsMatching(() => true),
  ]) {
    expect(failureOf(ask).code).toBe('NO_TRACE');
  }
  for (const enabled of [true, false]) {
    trace.enabled = enabled;
    engine.dispatch(doing('Add'));
  }
  expect(trace.fromRule('Do')).toHaveLength(1);
});

test('a move that is a piece of the state is a copy', () => {
  const parts = { setup: () => ({ queue: [{ type: 'Do', n: 0 }] }), moves: ({ state }) => state.queue };
  const engine = createEngine(gameWith({ ...parts, apply: { Write: (state) => void state.queue[0].n++ } }));
  const moves = engine.moves();
  engine.dispatch(doing('Write'));
  expect(moves).toEqual([{ type: 'Do', n: 0 }]);
});

test.each([
  ['a Map’s values', (state) => state.units.values()],
  ['an array’s values', (state) => [...state.units.values()].values()],
  [
    'a generator',
    function* (state) {
      yield* state.units.values();
    },
  ],
])('a derive that returns %s is whole at each read', (_, run) => {
  for (const checked of [false, true]) {
    for (const on of [undefined, ['Recruit']]) {
      const game = gameWith({
        setup: () => ({ n: 0, units: new Map([['a', 1]]) }),
        derives: { units: { run, on } },
        rules: { Count: (_, { derived }) => ({ effects: [], presentation: [[...derived.units], [...derived.units]] }) },
        apply: { Recruit: (state) => void state.units.set('b', 2) },
        moves: ({ derived }) => [...derived.units].map(() => ({ type: 'Count' })),
      });
      const engine = createEngine(game, { checked });
      const counted = () => [engine.moves().length, ...engine.dispatch({ type: 'Count' }).presentation];
      const mark = engine.checkpoint();
      expect(counted()).toEqual([1, [1], [1]]);
      engine.dispatch(doing({ type: 'Recruit' }, { type: 'Add' }));
      expect(counted()).toEqual([2, [1, 2], [1, 2]]);
      engine.restore(mark);
      expect(counted()).toEqual([1, [1], [1]]);
    }
  }
});
