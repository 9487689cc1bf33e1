import { shownPath } from '../picker.ts';
import type { Workspace } from '../workspace.ts';
import { openEndpoint } from './endpoint.ts';
import { Feeds, type FeedOptions } from './feeds.ts';
import { Receiver } from './receiver.ts';

export interface LiveOptions extends FeedOptions {
  /** For the receiving endpoint. By default, the one that it had last time. */
  port?: number | undefined;
  /** The debugger was started to wait for a game. */
  expected?: boolean;
  /** The absolute path of a file to follow. */
  follow?: string | undefined;
  /** Hears why that file cannot be read. */
  onProblem?: (message: string) => void;
}

export interface Receiving {
  address: string;
  notice?: string;
  close(): void;
}

/** Lets running games, and a growing file, add runs to a workspace. */
export async function startReceiving(workspace: Workspace, options: LiveOptions): Promise<Receiving> {
  const { port, expected = false, follow } = options;
  const feeds = new Feeds(workspace, options);
  const { close, ...where } = await openEndpoint(workspace.home, new Receiver(feeds), port);
  workspace.live = { ...where, expected, ...(follow && { following: shownPath(follow) }) };
  const stop = new AbortController();
  if (follow) void new (await import('./follow.ts')).Follower(feeds, follow, stop.signal, options.onProblem).run();
  workspace.publish();
  return { ...where, close: () => (stop.abort(), close()) };
}
