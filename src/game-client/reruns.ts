import type { History } from '../history/history.ts';
import type { Cursor } from '../queries/answers.ts';
import { inputOf } from '../sandbox/replay.ts';
import type { RerunAnswer, RerunQuery } from '../stepping/rerun.ts';
import { parse } from '../values/encode.ts';
import { getOrAdd } from '../values/get-or-add.ts';
import { didYouMean } from '../values/suggest.ts';
import { fail } from '../values/user-error.ts';
import type { GameClient } from './game-client.ts';
import { assertPlayable } from './input-source.ts';
import { isFatal, type GameCalls } from './protocol.ts';
import { differenceFrom } from './rerun-check.ts';

/**
 * Runs calls again on a stepping bundle. A stop is known by its index, so a call must run the same lines when its
 * variables are asked for as it did for its lines. In a game that keeps a cache in a module it may not. Once that has been
 * seen, each run gets a new instance of the module, which is slower, as the whole state has to be sent.
 */
export class Reruns {
  private readonly client: GameClient;
  /** The fingerprint of each call whose lines were given. */
  private readonly shown = new WeakMap<History, Map<string, number>>();
  private afresh = false;

  constructor(client: GameClient) {
    this.client = client;
  }

  async call(history: History, query: RerunQuery): Promise<RerunAnswer> {
    const { afresh } = this;
    const call = query.call!;
    const answer = await ('derive' in call
      ? this.derive(history, call.derive, call.at, query)
      : this.step(history, 'effect' in call ? history.cursorOf(call.effect).step : call.step, query));
    const shown = this.shown.get(history)?.get(keyOf(call));
    if (!query.look || shown === undefined || shown === answer.fingerprints[0]) return answer;
    if (afresh)
      fail(
        'DIFFERS',
        'This call ran other lines this time. The game keeps something outside its state, or the call overflows the stack. Open it again.',
      );
    this.afresh = true;
    return this.call(history, query);
  }

  async step(history: History, number: number, query: RerunQuery): Promise<RerunAnswer> {
    assertPlayable(history);
    const step = number === 0 ? undefined : history.step(number);
    let answer: RerunAnswer = { calls: [], fingerprints: [] };
    if (!step?.command) return answer;
    if (isFatal(step.error) && step.error!.code !== 'TIMEOUT')
      fail('BAD_INPUT', "This step took the game's process down, so it is not run again.");
    const place = { step: number, firstEffect: history.firstEffect(number) };
    const play = async (call: GameCalls): Promise<Cursor> => {
      const { bulk, ...found } = await call.rerunStep(inputOf(step), place, step.error, query);
      const how = differenceFrom(history, number, bulk);
      if (how)
        fail(
          'DIFFERS',
          `Today's code runs step ${number} differently from the trace, so its lines are unknown. ${how}`,
        );
      answer = found;
      return { step: number };
    };
    await this.client.playIn('mirror', history, { step: number - 1 }, play, this.afresh);
    return this.noted(history, answer);
  }

  private async derive(history: History, name: string, at: Cursor, query: RerunQuery): Promise<RerunAnswer> {
    const { client } = this;
    const { derives } = client.outline;
    assertPlayable(history);
    if (!derives.includes(name)) fail('BAD_INPUT', `The game has no derive ${name}.${didYouMean(name, derives)}`);
    // This refuses a cursor that is outside the history.
    history.positionOf(at);
    let answer!: RerunAnswer;
    const run = async (call: GameCalls): Promise<Cursor> => {
      answer = parse((await call.rerunDerive(name, at, query)).bulk) as RerunAnswer;
      return at;
    };
    await client.playIn('mirror', history, at, run, this.afresh);
    return this.noted(history, answer);
  }

  private noted(history: History, answer: RerunAnswer): RerunAnswer {
    const shown = getOrAdd(this.shown, history, () => new Map());
    answer.calls.forEach(({ call }, i) => shown.set(keyOf(call), answer.fingerprints[i]!));
    return answer;
  }
}

function keyOf(call: NonNullable<RerunQuery['call']>): string {
  return JSON.stringify(call, ['derive', 'at', 'step', 'effect', 'call']);
}
