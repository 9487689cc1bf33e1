import { dirname, resolve } from 'node:path';
import { assertReplaceable, isPageName, PAGE } from '../node/outputs.ts';
import { pageLines } from '../node/page/page-lines.ts';
import { writeOutput, exportTrace as writeTrace } from '../node/traces/writer.ts';
import type { Operation } from '../session/activity.ts';
import type { BranchId } from '../session/branch.ts';
import type { Session } from '../session/session.ts';
import { viewsToExport } from '../session/views.ts';

/** Gives the absolute path. A name that ends in `.gz` is compressed, and one in `.html` is a page. */
export async function exportTrace(session: Session, op: Operation, id: BranchId, path: string): Promise<string> {
  if (isPageName(path)) return (await exportPage(session, op, id, path)).path;
  await session.branch(id).loading;
  await writeTrace(resolve(path), session.branch(id).history.lines(), op.signal);
  return resolve(path);
}

/** Gives the absolute path, and what the user should know about the page. */
export async function exportPage(
  session: Session,
  op: Operation,
  id: BranchId,
  given: string,
): Promise<{ path: string; notes: string[] }> {
  // Without the ending, no browser would be asked to open it.
  const path = resolve(isPageName(given) ? given : `${given}.html`);
  assertReplaceable(path, PAGE);
  const { lines, notes } = await branchAsPage(session, op, id);
  await writeOutput(path, PAGE, lines, op.signal);
  return { path, notes };
}

/** With the game's views, if it is open and plays the branch as recorded. */
export async function branchAsPage(
  session: Session,
  op: Operation,
  id: BranchId,
): Promise<{ lines: string[]; notes: string[] }> {
  const branch = session.branch(id);
  await branch.loading;
  // A running game may add steps meanwhile.
  const steps = branch.history.stepCount;
  const { views, note } = await viewsToExport(session, op, branch, steps);
  const files = [session.game?.host.path, 'path' in branch.origin ? branch.origin.path : undefined];
  const folders = files.flatMap((file) => (file === undefined ? [] : dirname(file)));
  const { lines, notes } = await pageLines({ history: branch.history, steps, views, folders }, op);
  return { lines, notes: note ? [note, ...notes] : notes };
}
