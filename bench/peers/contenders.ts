import { closeSync, openSync, writeSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { instrument } from '@redux-devtools/instrument';
import * as immer from 'immer';
import { create } from 'mutative';
import { legacy_createStore } from 'redux';
import { clone, createEngine, createRng } from 'vera-kit';
import type { AnyTypes, Game } from '../../src/core/game.ts';
import { record } from '../../src/record/index.ts';
import type { Tagged } from '../../src/values/tagged.ts';
import { scratchFolder } from '../harness/scratch.ts';
import { createLoop, type State, type Write } from './loop.ts';

export interface Player {
  dispatch(command: Tagged): unknown;
  state(): unknown;
  /** Puts on disk what is still waiting. */
  finish?(): void;
}

export type Contender = (game: Game<AnyTypes>, seed: number) => Player;

const require = createRequire(import.meta.url);

/** Immer at its fastest: no freezing. */
function tune(library: typeof immer, game: Game<AnyTypes>): void {
  library.setAutoFreeze(false);
  library.enablePatches();
  library.enableMapSet();
  for (const type of Object.values(game.classes ?? {})) Object.assign(type, { [library.immerable]: true });
}

function looping(game: Game<AnyTypes>, seed: number, write?: Write): Player {
  const rng = createRng(seed);
  let state = clone(game.setup(rng));
  const loop = createLoop(game, rng, write);
  return { dispatch: (command) => (state = loop.run(state, command)), state: () => state };
}

/** Immer, handing each batch's patches and inverse patches to `keep`. */
export function immerPlayer(game: Game<AnyTypes>, seed: number, keep: (patches: unknown[]) => void): Player {
  tune(immer, game);
  return looping(game, seed, (state, recipe) => {
    const [next, ...patches] = immer.produceWithPatches(state, recipe);
    keep(patches);
    return next;
  });
}

const engine =
  (options: { trace?: boolean; checked?: boolean }, subscribed = false): Contender =>
  (game, seed) => {
    const { dispatch, state, subscribe } = createEngine(game, { seed, ...options });
    // Kept, as the peers keep their patches.
    const history: unknown[] = [];
    if (subscribed) subscribe((step) => history.push(step.changes));
    return { dispatch, state: () => state };
  };

export const ours: Record<string, Contender> = {
  'hand-written loop': (game, seed) => looping(game, seed),
  default: engine({}),
  subscriber: engine({}, true),
  traced: engine({ trace: true, checked: false }),
  'traced and checked': engine({ trace: true }),
};

/** Writes lines to a file in batches of 64 kB. */
export function lineFile(path: string): { write(line: string): void; finish(): void } {
  const file = openSync(path, 'w');
  let pending = '';
  const flush = (): void => void (writeSync(file, pending), (pending = ''));
  return {
    write: (line) => void ((pending += line).length >= 2 ** 16 && flush()),
    finish: () => (flush(), closeSync(file)),
  };
}

let folder: string | undefined;
const scratchFile = (): ReturnType<typeof lineFile> => lineFile(join((folder ??= scratchFolder()), 'out.jsonl'));

export const writers: Record<string, Contender> = {
  'record() to a file'(game, seed) {
    const engine = createEngine(game, { seed });
    const { write, finish } = scratchFile();
    record(engine, { write });
    return { dispatch: engine.dispatch, state: () => engine.state, finish };
  },
  'Immer’s patches to a file'(game, seed) {
    const { write, finish } = scratchFile();
    return { ...immerPlayer(game, seed, (patches) => write(`${JSON.stringify(patches)}\n`)), finish };
  },
};

export const peers: Record<string, Contender> = {
  'Immer with patches'(game, seed) {
    const history: unknown[] = [];
    return immerPlayer(game, seed, (patches) => history.push(patches));
  },

  'Mutative with patches'(game, seed) {
    const history: unknown[] = [];
    const classes = Object.values(game.classes ?? {});
    const mark = (value: unknown): 'immutable' | undefined =>
      classes.some((type) => value instanceof type) ? 'immutable' : undefined;
    const options = { enablePatches: true, ...(classes.length > 0 && { mark }) } as const;
    return looping(game, seed, (state, recipe) => {
      const [next, ...patches] = create(state, recipe, options);
      history.push(patches);
      return next;
    });
  },

  'Redux DevTools'(game, seed) {
    tune(immer, game);
    const rng = createRng(seed);
    const start = clone(game.setup(rng));
    const loop = createLoop(game, rng, immer.produce);
    const reducer = (state = start, action: Tagged): State =>
      action.type in game.rules ? loop.run(state, action) : state;
    const store = legacy_createStore(reducer, instrument());
    return { dispatch: store.dispatch, state: store.getState };
  },

  'boardgame.io'(game, seed) {
    const client = boardgameClient(game, seed);
    return { dispatch: (command) => client.moves.send(command), state: () => client.getState().G };
  },
};

interface BoardgameClient {
  moves: { send(command: Tagged): void };
  getState(): { G: State };
}

/** A boardgame.io game with one move, which runs the loop on boardgame.io's own draft. Undo is off; its log stays. */
export function boardgameDefinition(game: Game<AnyTypes>, seed: number): object {
  tune(createRequire(require.resolve('boardgame.io/package.json'))('immer'), game);
  const rng = createRng(seed);
  const start = clone(game.setup(rng));
  const loop = createLoop(game, rng);
  const send = ({ G }: { G: State }, command: Tagged): void => {
    loop.run(G, command);
    // What was derived from a draft dies with it.
    loop.forgetDerived();
  };
  return { setup: () => start, moves: { send }, disableUndo: true };
}

function boardgameClient(game: Game<AnyTypes>, seed: number): BoardgameClient {
  const definition = boardgameDefinition(game, seed);
  const client = require('boardgame.io/client').Client({ game: definition, numPlayers: 1, debug: false });
  client.start();
  return client;
}
