import { shownPath } from '../picker.ts';
import type { LiveInfo, Workspace } from '../workspace.ts';
import { openEndpoint } from './endpoint.ts';
import { Feeds, type LiveOptions } from './feeds.ts';
import { Receiver } from './receiver.ts';

/** Lets running games, and a growing file, add runs to a workspace until it stops. */
export async function startReceiving(workspace: Workspace, options: LiveOptions): Promise<LiveInfo> {
  const { port, expected, follow } = options;
  const feeds = (workspace.feeds = new Feeds(workspace, options));
  const endpoint = await openEndpoint(workspace, new Receiver(feeds), port);
  workspace.live = { ...endpoint, expected, following: follow && shownPath(follow) };
  if (follow) void (await import('./follow.ts')).followFile(feeds, follow);
  workspace.publish();
  return endpoint;
}
