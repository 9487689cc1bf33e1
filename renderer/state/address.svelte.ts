import { untrack } from 'svelte';
import { on } from 'svelte/events';
import type { Cursor } from '../../src/server/api.ts';
import { formatAddress, parseAddress, type Address } from '../../src/trace/address.ts';
import { parsePath } from '../../src/values/parse-path.ts';
import { formatPath } from '../../src/values/path.ts';
import { fail } from '../../src/values/user-error.ts';
import type { SessionState } from './session.svelte.ts';
import { compareCursors } from './step-links.ts';
import { count } from './words.ts';

/** Browsers refuse an address that changes more than about ten times a second. */
const SETTLED_MS = 120;

/** Keeps the page's address at the selection, and follows one that the user gives. Call it in the session's effect root. */
export function keepAddress(session: SessionState, followNow: boolean): void {
  const { workspace, selection, inspection } = session;
  let following = $state(0);
  let awaited = $state.raw<{ address: Address; resume: () => void }>();

  async function follow(text: string): Promise<void> {
    const address = parseAddress(text);
    const path = address.path === undefined ? undefined : parsePath(address.path);
    const { branch = session.branch.id, call, fromStep, fromEffect } = address;
    if (branch !== session.branch.id) await workspace.api.selectBranch(branch);
    if (!path && (address.step ?? address.effect) === undefined) return;
    let from: Cursor;
    const find = async () => {
      awaited?.resume();
      await new Promise<void>((resume) => (awaited = { address, resume }));
      const cursor = (await cursorAt(session, address.step, address.effect)) ?? selection.cursor;
      from = (await cursorAt(session, fromStep, fromEffect)) ?? cursor;
      return call === undefined ? cursor : { step: cursor.step, call };
    };
    await selection.jumpWhenKnown(find, () => {
      if (path) inspection.showWhy(path, from, false);
      else if (inspection.tab === 'why') inspection.tab = 'changes';
    });
  }

  function startFollowing(text: string): void {
    following++;
    void follow(text)
      .catch(workspace.report)
      .finally(() => following--);
  }

  // A long trace is shown as it is read, so the place may not be there yet.
  $effect(() => {
    if (!awaited) return;
    const { step, effect = -1, fromStep = 0, fromEffect = -1 } = awaited.address;
    const { loading, steps, effects } = session.branch;
    const lastStep = Math.max(step ?? (effect < 0 ? Infinity : 0), fromStep);
    if (!loading || (lastStep <= steps && Math.max(effect, fromEffect) < effects)) awaited.resume();
  });
  $effect(() => {
    if (following > 0 || (session.branch.loading && !selection.touched)) return;
    const text = formatAddress(addressOf(session));
    const timer = setTimeout(show, SETTLED_MS, text);
    return () => clearTimeout(timer);
  });
  $effect(() => {
    if (followNow) untrack(() => startFollowing(location.hash));
    const stop = on(window, 'hashchange', ({ newURL }) => {
      workspace.problem = undefined;
      // By now `location` may have been set to the old selection again.
      startFollowing(newURL.replace(/^[^#]*/, ''));
    });
    return () => (stop(), show(''));
  });
}

function show(address: string): void {
  if (address !== location.hash) history.replaceState(null, '', location.href.split('#')[0] + address);
}

function addressOf({ info, selection, inspection }: SessionState): Address {
  const address: Address = { branch: info.branches.length > 1 ? info.branch : undefined, ...selection.place };
  const { tab, whyPath, whyFrom, whyAt, whyRemoved } = inspection;
  if (tab !== 'why' || !whyPath || whyFrom !== 'state' || whyRemoved) return address;
  address.path = formatPath(whyPath);
  const isElsewhere = compareCursors(whyAt, selection.cursor) !== 0 || address.call !== undefined;
  return isElsewhere ? { ...address, fromStep: whyAt.step, fromEffect: whyAt.effect } : address;
}

/** A place that this run does not have is refused, as the link was then made on another run. */
async function cursorAt(
  { workspace, branch }: SessionState,
  step: number | undefined,
  effect: number | undefined,
): Promise<Cursor | undefined> {
  const refuse = (why: string): never => fail('BAD_INPUT', `The address is of another run: ${why}.`);
  if (step !== undefined && step > branch.steps)
    refuse(`it names step ${step}, and this run has ${count(branch.steps, 'step')}`);
  if (effect === undefined) return step === undefined ? undefined : { step };
  if (effect >= branch.effects)
    refuse(`it names effect #${effect}, and this run has ${count(branch.effects, 'effect')}`);
  const cursor = await workspace.api.cursorOf(branch.id, effect);
  if (step !== undefined && step !== cursor.step)
    refuse(`here effect #${effect} is in step ${cursor.step}, not ${step}`);
  return cursor;
}
