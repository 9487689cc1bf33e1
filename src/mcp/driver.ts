import { Queue } from '../game-client/queue.ts';
import type { Workspace } from '../server/workspace.ts';
import { fail, problemOf } from '../values/user-error.ts';
import { Context } from './context.ts';
import { News } from './news.ts';
import { excerpt, PAGE } from './pages.ts';
import type { Tool } from './tool.ts';

interface Answer {
  text: string;
  isError: boolean;
}

const PROGRESS_MS = 250;

/**
 * Answers calls one at a time, in the order in which they came. A save is loaded at the start of the next call, and
 * not when it is made, so an edit of several files is one reload, and none ever runs in the middle of an answer.
 */
export class Driver {
  private readonly context: Context;
  private readonly news: News;
  private readonly queue = new Queue();

  constructor(workspace: Workspace) {
    this.context = new Context(workspace);
    this.news = new News(this.context);
    workspace.windows.begin();
    workspace.onFileSaved = () => {
      // Someone may be watching the window, and they make no call.
      if (this.context.url) void this.queue.run(() => workspace.catchUp());
    };
  }

  async answer(
    tool: Tool,
    args: Record<string, unknown>,
    signal: AbortSignal,
    onProgress: (message: string) => void,
  ): Promise<Answer> {
    const { activity } = this.context.workspace;
    const timer = setInterval(() => {
      const { label = 'Working', fraction } = activity.progress ?? {};
      if (!signal.aborted) onProgress(fraction === undefined ? label : `${label} ${Math.floor(fraction * 100)}%`);
    }, PROGRESS_MS);
    try {
      return await this.queue.run(() => this.cancellably(signal, () => this.run(tool, args, signal)));
    } finally {
      clearInterval(timer);
    }
  }

  /** A tool may go from one piece of work to the next, so each is cancelled until the tool has ended. */
  private async cancellably<T>(signal: AbortSignal, work: () => Promise<T>): Promise<T> {
    const { activity } = this.context.workspace;
    signal.throwIfAborted();
    let timer: NodeJS.Timeout | undefined;
    const cancel = (): void => {
      activity.cancel();
      timer = setTimeout(cancel, 20);
    };
    signal.addEventListener('abort', cancel);
    try {
      return await work();
    } finally {
      signal.removeEventListener('abort', cancel);
      clearTimeout(timer);
    }
  }

  private async run(tool: Tool, args: Record<string, unknown>, signal: AbortSignal): Promise<Answer> {
    const { context, news } = this;
    const page = (args.page as number | undefined) ?? 1;
    let lines: string[];
    let isError = false;
    try {
      if (!tool.replacesSession) await context.workspace.catchUp();
      if (!tool.replacesSession) await news.gather();
      signal.throwIfAborted();
      const remedy =
        'page' in tool.input.shape ? `Ask again with "page": ${page + 1}.` : '"show" has every step in full.';
      lines = await excerpt(await tool.run(context, args), PAGE, remedy, page);
      if (lines.length === 0 && page > 1) fail('BAD_INPUT', `The answer ends before page ${page}.`);
      // No one reads the answer to a cancelled call, so what it did is still news.
      if (!signal.aborted) news.knowPlace();
    } catch (error) {
      lines = await excerpt([context.describe(problemOf(error))], PAGE, '');
      isError = true;
    }
    if (!signal.aborted) await news.rerunScenarios();
    signal.throwIfAborted();
    const told = await news.take();
    const all = told.length > 0 ? [...told, '', ...lines] : lines;
    return { text: all.join('\n'), isError };
  }
}
