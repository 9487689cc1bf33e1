// What a handler stores is the state's own, and a failure leaves exactly what was there.
import { describe, expect, test, vi } from 'vitest';
import { clone, createEngine } from 'vera-kit';
import { dump } from '../record/programs.ts';
import { doing, failureOf, gameWith } from './games.ts';

describe.each([false, true])('checked: %s', (checked) => {
  const engineWith = (state, apply) => createEngine(gameWith({ setup: () => state, apply }), { checked });

  test('a failure runs no handler again, and a spread template is left alone', () => {
    const ORC = { hp: 5, statuses: [] };
    let nextId = 1;
    const sound = vi.fn();
    const engine = engineWith(
      { orcs: [] },
      {
        Spawn: (state) => void (sound(), state.orcs.push({ ...ORC, id: nextId++ })),
        Poison: (state) => void state.orcs.find(({ id }) => id === 1).statuses.push('poison'),
      },
    );
    engine.dispatch(doing('Spawn'));
    engine.dispatch(doing('Poison'));
    expect(failureOf(() => engine.dispatch(doing('Poison', 'Throw'))).code).toBe('GAME_THREW');
    expect(clone(engine.state)).toEqual({ orcs: [{ hp: 5, statuses: ['poison'], id: 1 }] });
    expect([ORC, sound.mock.calls.length, nextId]).toEqual([{ hp: 5, statuses: [] }, 1, 2]);
  });

  test.each([
    ['plain', (value) => value],
    ['sealed', (value) => Object.seal(value)],
  ])('a %s constant is not written to, even by the handler that stores it', (_, prepare) => {
    const TILE = prepare({ hp: 1, tags: ['wall'], seen: new Set() });
    const before = dump(TILE);
    const wear = ({ tile }) => void (tile.hp++, tile.tags.push('worn'), tile.seen.add(tile.hp));
    const engine = engineWith({}, { Build: (state) => ((state.tile = TILE), wear(state)), Wear: wear });
    failureOf(() => engine.dispatch(doing('Build', 'Throw')));
    expect(dump(TILE)).toBe(before);
    engine.dispatch(doing('Build', 'Wear'));
    expect(clone(engine.state.tile)).toEqual({ hp: 3, tags: ['wall', 'worn', 'worn'], seen: new Set([2, 3]) });
    expect(dump(TILE)).toBe(before);
  });

  test('nor by way of the assignment’s own value, or of a large new part of the state', () => {
    const ORC = { tags: [] };
    const engine = engineWith(
      {},
      {
        Default: (state) => void (state.orc ??= { ...ORC }).tags.push('poison'),
        Level(state) {
          state.level = { tiles: Array.from({ length: 20_000 }, () => ({})), orcs: [] };
          state.level.orcs.push({ ...ORC });
          state.level.orcs[0].tags.push('angry');
        },
      },
    );
    failureOf(() => engine.dispatch(doing('Default', 'Throw')));
    engine.dispatch(doing('Default', 'Level'));
    const { orc, level } = engine.state;
    expect(clone([orc.tags, level.orcs[0].tags, ORC.tags])).toEqual([['poison'], ['angry'], []]);
  });

  test('a frozen constant is itself in the handler that stores it, and can be written to after that', () => {
    const FIRE = Object.freeze({ heat: 1 });
    const Write = (state) => {
      state.counts = new Map([[FIRE, 1]]);
      state.counts.set(FIRE, state.counts.get(FIRE) + 1);
      state.fire = { kinds: [FIRE] };
      state.found = state.fire.kinds.includes(FIRE);
      state.counts = [...state.counts.values()];
    };
    const engine = engineWith({}, { Write, Stoke: (state) => void state.fire.kinds[0].heat++ });
    engine.dispatch(doing('Write', 'Stoke'));
    expect(clone(engine.state)).toEqual({ counts: [2], fire: { kinds: [{ heat: 2 }] }, found: true });
  });

  test('an object can be written to as soon as it stands in only one place', () => {
    const Write = (state) => void ((state.selected = null), state.hero.hp--);
    const engine = engineWith(((hero) => ({ hero, selected: hero }))({ hp: 2 }), { Write });
    engine.dispatch(doing('Write'));
    expect(engine.state.hero.hp).toBe(1);
  });

  test('views of a typed array cost one write an effect, of the stretch that changed', () => {
    const Write = ({ tiles }) =>
      void ([2, 4, 2].forEach((at) => tiles.subarray(at, at + 1).fill(7)), (tiles[2] = 0), tiles[5]++);
    const engine = engineWith({ tiles: new Uint8Array(8) }, { Write });
    const before = engine.checkpoint();
    engine.dispatch(doing('Write'));
    const after = engine.checkpoint();
    expect(before.version.writes.map((write) => write.before.length)).toEqual([2]);
    engine.restore(before);
    expect([...engine.state.tiles]).toEqual(Array(8).fill(0));
    engine.restore(after);
    expect([...engine.state.tiles]).toEqual([0, 0, 0, 0, 7, 1, 0, 0]);
  });

  test.each([
    ['outside', (engine) => new Uint8Array(engine.state.tiles.buffer)],
    ['from a subarray', (engine) => new Uint8Array(engine.state.tiles.subarray(1).buffer)],
    ['in an earlier edit', (engine, view) => (engine.edit('view', ({ tiles }) => (view = tiles.subarray())), view)],
  ])('a view that was taken %s follows the state, and an edit may write through it', (_, take) => {
    const engine = engineWith({ tiles: new Uint8Array(3) }, { Write: ({ tiles }) => void tiles[0]++ });
    const view = take(engine);
    const changes = [];
    engine.dispatch(doing('Write'));
    engine.subscribe((step) => changes.push(...step.changes));
    failureOf(() => engine.edit('half', () => ((view[1] = 5), null.x)));
    engine.edit('paint', () => (view[2] = view[0] + 8));
    expect([[...engine.state.tiles], changes]).toEqual([
      [1, 0, 9],
      [{ op: 'set', path: 'tiles[2]', before: 0, after: 9 }],
    ]);
  });

  test('a handler that returns a new state, or looks for its payload in the state, is refused', () => {
    const engine = engineWith(
      { hand: [{ id: 1 }, { id: 2 }] },
      {
        Reduce: (state) => ({ ...state, hand: [] }),
        Discard: ({ hand }, { card }) => void hand.splice(hand.indexOf(card), 1),
      },
    );
    const discard = doing({ type: 'Discard', card: engine.state.hand[0] });
    expect(failureOf(() => engine.dispatch(doing('Reduce'))).detail).toContain('Write to state in place');
    expect(failureOf(() => engine.dispatch(discard)).detail).toMatch(/^hand.indexOf can never match/);
    expect(engine.state.hand.length).toBe(2);
  });

  test('a handler can go on using what it has just stored', () => {
    const Write = (state) => {
      const orc = { hp: 1 };
      state.orcs.push(orc);
      state.byName.set('orc', state.orcs.indexOf(orc));
      state.marked.add(orc).add('last');
      orc.hp = 2;
      (state.log ??= []).push(state.orcs[0] === orc, state.marked.has(orc));
    };
    const engine = engineWith({ orcs: [], byName: new Map(), marked: new Set() }, { Write });
    engine.dispatch(doing('Write'));
    const { orcs, marked, log, byName } = engine.state;
    expect(clone([orcs, [...marked], log, byName.get('orc')])).toEqual([
      [{ hp: 2 }],
      [{ hp: 2 }, 'last'],
      [true, true],
      0,
    ]);
    expect(marked.has(orcs[0])).toBe(true);
  });

  test('writing later to an object that was stored changes nothing', () => {
    const held = [{ n: 1 }, { n: 1 }];
    const engine = engineWith({}, { Write: (state) => void (state.a = held[0]) });
    engine.dispatch(doing('Write'));
    engine.edit('store', (state) => (state.b = held[1]));
    for (const each of held) each.n = 9;
    expect(clone(engine.state)).toEqual({ a: { n: 1 }, b: { n: 1 } });
  });

  test('an object that a UI holds stays live through a failure, and an edit may write through it', () => {
    const engine = engineWith(
      { party: [{ hp: 5 }] },
      { Kill: (state) => void (state.party[0].hp--, (state.party = [])) },
    );
    const [hero] = engine.state.party;
    failureOf(() => engine.dispatch(doing('Kill', 'Throw')));
    expect(engine.state.party[0]).toBe(hero);
    const changes = [];
    engine.subscribe((step) => changes.push(...step.changes));
    failureOf(() => engine.edit('half', () => ((hero.hp = 0), null.x)));
    engine.edit('heal', () => hero.hp++);
    expect([hero.hp, changes]).toEqual([6, [{ op: 'set', path: 'party[0].hp', before: 5, after: 6 }]]);
  });

  test('a proxy that a handler kept cannot be written to afterwards', () => {
    let kept;
    const engine = engineWith({ hero: { hp: 1 } }, { Write: (state) => void (kept = state.hero) });
    engine.dispatch(doing('Write'));
    expect(failureOf(() => kept.hp++).detail).toMatch(/^hero.hp was written/);
    engine.dispatch(doing('Write'));
    expect(kept.hp).toBe(1);
  });

  test('a cycle made of objects that were already in the state is refused, but one that is dropped is not', () => {
    const tie = ({ a, b }) => void ((a.to = b), (b.to = a));
    const engine = engineWith(
      { a: {}, b: {} },
      { Tie: tie, Drop: (state) => void (tie(state), delete state.a, delete state.b) },
    );
    expect(failureOf(() => engine.dispatch(doing('Tie'))).detail).toMatch(/^a.to.to is an object that contains itself/);
    engine.dispatch(doing('Drop'));
    expect(clone(engine.state)).toEqual({});
  });

  test('nesting that grows by a level at a time is refused at the limit', () => {
    const engine = engineWith({ head: null }, { Wrap: (state) => void (state.head = { next: state.head }) });
    engine.dispatch(doing(...Array(1000).fill('Wrap')));
    expect(failureOf(() => engine.dispatch(doing('Wrap'))).detail).toContain('nested over 1000 levels');
    expect(createEngine(gameWith(), { from: engine.save() }).save()).toBe(engine.save());
  });

  test('an index that is really an id is refused at once', () => {
    const engine = engineWith({ list: [] }, { Write: (state) => void (state.list[4e9] = 1) });
    expect(failureOf(() => engine.dispatch(doing('Write'))).detail).toMatch(/^list would be an array .* Use a Map/);
  });
});

test('a default engine survives writes that go round it', () => {
  const Write = (state) => void state.list.forEach((item) => item.n++);
  const engine = createEngine(
    gameWith({ setup: () => ({ list: [{ n: 0 }] }), apply: { Write, Clear: (state) => void (state.list = []) } }),
  );
  engine.state.list.push({ n: 10 });
  const paths = [];
  engine.subscribe(({ changes }) => paths.push(...changes.map(({ path }) => path)));
  engine.dispatch(doing('Write'));
  failureOf(() => engine.dispatch(doing('Write', 'Clear', 'Throw')));
  expect([engine.state.list, paths]).toEqual([
    [{ n: 1 }, { n: 11 }],
    ['list[0].n', 'list[1].n'],
  ]);
});

test('a default engine reports a write into a shared object at each of its paths', () => {
  const setup = () => ({ map: Array(2).fill({ lit: false }) });
  const engine = createEngine(gameWith({ setup, apply: { Write: (state) => void (state.map[1].lit = true) } }));
  const paths = [];
  engine.subscribe(({ changes }) => paths.push(...changes.map(({ path }) => path)));
  engine.dispatch(doing('Write'));
  expect(paths).toEqual(['map[0].lit', 'map[1].lit']);
});

test('an object that left a default engine’s state is checked when an edit brings it back', () => {
  const engine = createEngine(
    gameWith({ setup: () => ({ list: [{}] }), apply: { Write: (state) => void state.list.pop() } }),
  );
  const [held] = engine.state.list;
  engine.dispatch(doing('Write'));
  held.callback = () => {};
  expect(failureOf(() => engine.edit('back', (state) => state.list.push(held))).detail).toMatch(
    /^list\[0].callback is a function/,
  );
  expect(engine.state.list).toEqual([]);
});

test('an unchecked edit that seals the whole state loses none of it', () => {
  const engine = createEngine(gameWith());
  failureOf(() => engine.edit('seal', (state) => Object.preventExtensions(Object.assign(state, { n: 5 }))));
  engine.dispatch(doing('Add'));
  expect(engine.state).toEqual({ n: 1, log: [] });
});
