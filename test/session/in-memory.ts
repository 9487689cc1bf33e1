// A session with no file and no process. portable.test.ts bundles this for a browser.
import { GameClient } from '../../src/game-client/game-client.ts';
import { History } from '../../src/history/history.ts';
import { Replayer } from '../../src/sandbox/replay.ts';
import { Activity } from '../../src/session/activity.ts';
import { sessionApi } from '../../src/session/api.ts';
import type { GameHost, TraceStore } from '../../src/session/hosts.ts';
import { begin } from '../../src/session/start.ts';
import { loadGame } from '../../src/session/reload.ts';
import { Session } from '../../src/session/session.ts';
import { encodeHeader, encodeStep } from '../../src/trace/write.ts';
import { UserError } from '../../src/values/user-error.ts';

export const ADD = { type: 'Add' };

/** A counter whose `Add` adds this much. Without an amount, it does not load. */
function counter(amount: number | undefined) {
  if (amount === undefined) throw new UserError({ code: 'SYNTAX', message: 'Unexpected end of file' });
  return {
    name: 'counter',
    setup: () => ({ count: 0 }),
    rules: { Add: () => ({ effects: [{ type: 'Count.Add', amount }] }) },
    apply: { 'Count.Add': (state, effect) => void (state.count += effect.amount) },
  };
}

/** The calls that play needs. With no `shift`, an engine is moved by being sent the whole state. */
function inProcess(game) {
  const slots: Record<string, Replayer> = {};
  const call = {
    load: async () => {},
    outline: async () => ({ name: game.name, commands: [], derives: [], hasMoves: false, hasView: false }),
    start: async (slot, start) => void (slots[slot] = new Replayer(game, start)),
    shift: () => Promise.reject(new Error('Send the state.')),
    header: async () => ({ bulk: encodeHeader(slots.play.watch.header) }),
    standing: async () => slots.play.standing(),
    play: async ({ inputs }) => ({
      bulk: inputs.map((input) => encodeStep(slots.play.play(input))).join('\n'),
      steps: inputs.length,
    }),
  };
  return { call, stop: async () => {} };
}

/** A game that runs in this process. `read` gives its code as it is now, or throws where that does not load. */
export function hostOf(path: string, read: () => { game: object; version: string }): GameHost {
  const host = {
    path,
    version: '',
    async load(_signal, use) {
      const { game, version } = read();
      const result = await use(await GameClient.open(() => inProcess(game), {}));
      host.version = version;
      return result;
    },
    onSave() {},
    watchToo() {},
    close() {},
  };
  return host;
}

export async function openCounter() {
  const histories = new Set<History>();
  const aside: History[] = [];
  const held = (history: History) => (histories.add(history), history);
  const store: TraceStore = {
    create: (header) => held(new History(header)),
    fork: async (history, steps) => held(history.fork(steps)),
    owns: (history) => histories.has(history),
    discard: (history) => void histories.delete(history),
    setAside: (history) => (histories.delete(history), String(aside.push(history) - 1)),
    takeBack: async (file, _op, use) => use(held(aside[file])),
    close: () => histories.clear(),
    flush() {},
    record() {},
  };
  let amount: number | undefined = 1;
  const host = hostOf('counter.ts', () => ({ game: counter(amount), version: `adds ${amount}` }));
  const session = new Session({ kind: 'game', path: host.path }, store, new Activity());
  await session.act('Opening', async (op) =>
    session.add('main', await loadGame(session, op, host, (client) => begin(session, client, { seed: '0' }))),
  );
  return {
    api: sessionApi(() => session),
    session,
    histories,
    /** Changes the game's code, and waits behind the reload that this starts. */
    save(next: number | undefined) {
      amount = next;
      host.onSave();
      return session.act('Waiting', async () => {});
    },
  };
}
