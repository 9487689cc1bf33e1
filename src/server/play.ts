import { beginHistory, extendHistory, type Extension } from '../game-host/extend.ts';
import { isFatal } from '../game-host/perform.ts';
import { fail } from '../values/user-error.ts';
import { parseSeed } from '../values/seed.ts';
import type { Stage } from '../game-host/stage.ts';
import { readCommandsFile } from '../node/traces/commands-file.ts';
import { formatValue } from '../values/format.ts';
import { isTagged, type Tagged } from '../values/tagged.ts';
import type { Landing } from './api.ts';
import type { Run } from './branch.ts';
import { shownPath } from './picker.ts';
import type { Session } from './session.ts';
import type { Task } from './tasks.ts';

export function send(session: Session, task: Task, command: Tagged, after?: number): Promise<Landing> {
  const input = { command: checkedCommand(command) };
  return playAfter(session, task, after, { count: 1, inputAt: () => input });
}

export async function readScript(path: string): Promise<NonNullable<Session['script']>> {
  const commands = (await readCommandsFile(path)).map(({ command }) => command);
  return { path: shownPath(path), commands, sent: 0 };
}

export function sendScript(session: Session, task: Task, most: number, after?: number): Promise<Landing> {
  const script = session.script ?? fail('BAD_INPUT', 'No script is loaded.');
  const first = script.sent;
  const count = Math.min(most, script.commands.length - first);
  if (!(count > 0)) fail('BAD_INPUT', 'The script has no more commands. Restart to go through it again.');
  return playAfter(session, task, after, {
    count,
    inputAt: (index) => ({ command: script.commands[first + index]! }),
    stop(done, error) {
      script.sent = first + done;
      return error !== undefined;
    },
  });
}

export async function restart(session: Session, text: string): Promise<Landing> {
  const seed = parseSeed(text);
  const { stage } = session.playing();
  const run = await stage.queue.run(() => beginRun(session, stage, { seed }));
  const { current, script } = session;
  if (current.history.stepCount > 0 || current.feed) session.current = session.add(`seed ${seed}`, run);
  else {
    current.revision++;
    current.version = session.game!.version;
    current.forkedFrom = current.reloaded = undefined;
    session.drop(current.swap(run));
  }
  if (script) script.sent = 0;
  return { branch: session.current.id, step: 0 };
}

export async function beginRun(
  session: Session,
  stage: Stage,
  start: Parameters<typeof beginHistory>[1],
): Promise<Run> {
  let run!: Run;
  await beginHistory(stage, start, (header) => (run = session.newRun(header)).history);
  return run;
}

/** Plays into a run, putting each batch of steps on disk before anyone is told of it. */
export function extendRun(stage: Stage, run: Run, extension: Extension, task: Task): Promise<number> {
  const { history, lines } = run;
  return extendHistory(stage, history, {
    ...extension,
    signal: task.signal,
    stop(done, error) {
      const stop = extension.stop?.(done, error) ?? false;
      if (isFatal(error)) (run.hangs ??= new Map()).set(history.stepCount, error!);
      task.report(done / extension.count);
      lines.flush();
      return stop;
    },
  });
}

/** Plays after a step of the current branch. Before its last step, or on a record of other code, that starts a new one. */
export async function playAfter(
  session: Session,
  task: Task,
  after: number | undefined,
  extension: Extension,
  name?: string,
): Promise<Landing> {
  const { stage } = session.playing();
  const from = session.current;
  await from.loading;
  const { history } = from;
  const step = after ?? history.stepCount;
  history.positionOf({ step });
  return stage.queue.run(async () => {
    const branches = step < history.stepCount || from.version !== session.game!.version;
    if (branches || !from.run.own) {
      const run = await session.forkRun(from.run, step, task);
      // The engine may have to read the old run on its way. If it cannot follow, it is sent the state later.
      await stage.follow(history, run.history).catch(() => {});
      if (!branches) session.drop(from.swap(run));
      else {
        session.current = session.add(name ?? `from step ${step}`, run);
        session.current.forkedFrom = { branch: from.id, step };
      }
    }
    const { id, run } = session.current;
    await extendRun(stage, run, extension, task);
    return { branch: id, step: run.history.stepCount };
  });
}

export function checkedCommand(command: unknown): Tagged {
  if (isTagged(command)) return command;
  return fail('INVALID_COMMAND', `A command is an object with a string "type", not ${formatValue(command)}.`);
}
