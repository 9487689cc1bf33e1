import { shown } from '../node/find-scenarios.ts';
import * as queries from '../queries/index.ts';
import type { Branch } from '../session/branch.ts';
import { noticesOf } from '../session/notices.ts';
import { sharedSteps } from '../session/origins.ts';
import type { Session } from '../session/session.ts';
import { counted } from '../values/plural.ts';
import type { Context } from './context.ts';
import { excerpt } from './pages.ts';
import { rerunFailed } from './running-scenarios.ts';
import { branchText, openedText, printedText } from './session-text.ts';

const NEWS_ROOM = 1500;
const MOST_FILES = 5;
const MOST_PRINTED = 5;

/** The first step of a run that fails: by an error, or by a check of a scenario's or of `vera check`. */
interface Failure {
  step: number;
  isCheck: boolean;
}

/** What has happened that the agent has not been told of: a reload, a person's action in the window, what the game printed. */
export class News {
  private readonly context: Context;
  private waiting: string[] = [];
  /** Where the agent last knew the session to be. */
  private known:
    | { session: Session; game: Session['game']; branch: Branch; steps: number; failure: Failure | undefined }
    | undefined;
  private readonly toldChanges = new WeakSet<object>();
  private nextPrinted = 0;

  constructor(context: Context) {
    this.context = context;
  }

  /** Notes what has changed since the last answer. */
  async gather(): Promise<void> {
    const { known, waiting } = this;
    const { session } = this.context.workspace;
    if (!session) return;
    const { current, game } = session;
    const isReload = known?.session === session && known.game !== game && game !== undefined;
    const change = await this.changeText(session);
    if (known?.session !== session) waiting.push(`Now open: ${openedText(session)}`);
    else if (known.branch !== current || (!isReload && known.steps !== current.history.stepCount))
      waiting.push(`Now on ${branchText(current)}.`);
    if (isReload) {
      const outcome = change ?? unchangedText(session, known.branch === current ? known.failure : undefined);
      waiting.push(`Reloaded${changedFiles(known.game?.client.sources, game.client.sources)}. ${outcome}`);
    } else if (change) waiting.push(change);
    this.knowPlace();
  }

  /** After the tool, which may have run the scenarios itself. */
  async rerunScenarios(): Promise<void> {
    this.waiting.push(...(await rerunFailed(this.context)));
  }

  /** A tool's own answer says where it has left the session. */
  knowPlace(): void {
    const { session } = this.context.workspace;
    this.known = session && {
      session,
      game: session.game,
      branch: session.current,
      steps: session.current.history.stepCount,
      failure: failureOf(session.current),
    };
  }

  /** All that is to be told with an answer. What makes an answer doubtful, such as a save that does not load, is told each time. */
  async take(): Promise<string[]> {
    await this.gather();
    const { session } = this.context.workspace;
    const notices = session ? noticesOf(session) : [];
    const problem = session?.game?.problem;
    const broken = problem && [
      'The last save did not load, so the session is still on the code before it.',
      this.context.describe(problem),
    ];
    // Each has room of its own, so that no amount of the others can push a doubt out of the answer.
    const misfit = session?.current.history.misfit?.notice;
    const news = this.waiting.splice(0);
    return [
      ...(await excerpt(broken ?? [], NEWS_ROOM, '')),
      ...(await excerpt(misfit ? [misfit] : [], NEWS_ROOM, '')),
      ...(await excerpt(
        [...news, ...notices.filter((notice) => notice !== misfit), ...this.printedLines()],
        NEWS_ROOM,
        '"show" and "compare" have the details.',
      )),
    ];
  }

  /** How the current branch plays on newer code, the first time that this can be told. */
  private async changeText({ current, branches }: Session): Promise<string | undefined> {
    const { reloaded } = current;
    const old = branches.find((branch) => branch.id === reloaded?.old);
    if (!reloaded || !old || this.toldChanges.has(reloaded)) return undefined;
    this.toldChanges.add(reloaded);
    const step = reloaded.firstDifference;
    const relation = {
      shared: sharedSteps(old, current),
      names: [`the old run (branch ${old.id})`, 'the new'],
    } as const;
    const { summary } = await queries.compare(old.history, current.history, relation);
    const failure = failureText(failureOf(old), current);
    return `${step === 0 ? 'The start' : `Step ${step}`} is the first to differ.${failure} ${summary}`;
  }

  private printedLines(): string[] {
    const { log } = this.context.workspace;
    const from = this.nextPrinted;
    this.nextPrinted = log.nextId;
    const last = log
      .recent()
      .filter(({ id }) => id >= from)
      .slice(-MOST_PRINTED);
    const count = log.nextId - from;
    const more =
      count > last.length ? [`The last of ${count} lines that the game printed ("show" has a step's own):`] : [];
    return last.length > 0 ? [...more, ...last.map(printedText)] : [];
  }
}

function failureOf({ history }: Branch): Failure | undefined {
  const step = history.firstFailure;
  return step === undefined ? undefined : { step, isCheck: history.step(step).unmet !== undefined };
}

function failureText(before: Failure | undefined, { history, origin, notes }: Branch): string {
  const now = history.firstFailure;
  if (now) return ` Step ${now} ${now === before?.step ? 'still' : 'now'} fails.`;
  if (!before) return '';
  // Only a scenario makes its checks again. Any other run loses them in a replay, which is not to pass them.
  if (origin.kind === 'scenario') return notes.length === 0 ? ' No step fails now.' : '';
  if (before.step > history.stepCount) return '';
  return before.isCheck
    ? ` A replay cannot tell if step ${before.step} is mended: call "test" or "check".`
    : ' No step fails now.';
}

/** A run that plays the same may still have begun or ceased to fail, if it is a scenario whose checks were edited. */
function unchangedText({ current, game }: Session, failedBefore: Failure | undefined): string {
  const { history, version } = current;
  if (version !== game!.version)
    return `Branch ${current.id} is a record of an earlier run, so it was not played again.`;
  if (history.stepCount === 0) return 'The start is the same.';
  return `Nothing differs in ${counted(history.stepCount, 'step')}.${failureText(failedBefore, current)}`;
}

function changedFiles(before: ReadonlyMap<string, string> | undefined, now: ReadonlyMap<string, string>): string {
  const files = [...now].flatMap(([path, text]) => (before && before.get(path) !== text ? [shown(path)] : []));
  const more = files.length > MOST_FILES ? ` and ${files.length - MOST_FILES} more` : '';
  return files.length > 0 ? ` ${files.slice(0, MOST_FILES).join(', ')}${more}` : '';
}
