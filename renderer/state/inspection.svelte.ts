import { SvelteSet } from 'svelte/reactivity';
import type { Cursor } from '../../src/server/api.ts';
import { ANY_KEY, formatPath, type Path } from '../../src/values/path.ts';
import type { SessionState } from './session.svelte.ts';
import type { TracePlace } from './step-links.ts';

export type Tab = 'changes' | 'state' | 'why' | 'rule';
export type Scope = 'effect' | 'step' | 'range';

/** The user's place in the inspector, which stays as the selection moves. */
export class Inspection {
  tab = $state<Tab>('changes');
  scope = $state<Scope>('effect');
  search = $state('');
  whyPath = $state.raw<Path>();
  /** What `whyPath` is a path in. */
  whyFrom = $state<'state' | 'derived'>('state');
  /** The place in State that was last asked for. */
  revealed = $state.raw<Path>();
  /** Keys of the open rows in trees of values. */
  readonly expanded = new SvelteSet<string>();
  #pin = $state.raw<{ at: Cursor; during: TracePlace }>();
  #removedAt = $state.raw<Cursor>();
  readonly #session: SessionState;

  constructor(session: SessionState) {
    this.#session = session;
  }

  /** The moment that Why looks back from: the cursor, except while the user walks through Why's own answers. */
  get whyAt(): Cursor {
    const { place, cursor } = this.#session.selection;
    return this.#pin?.during === place ? this.#pin.at : cursor;
  }

  /** Why is about a value that was removed from the path at that moment. */
  get whyRemoved(): boolean {
    return this.#removedAt === this.whyAt;
  }

  showWhy(path: Path, at: Cursor, removed: boolean, from: 'state' | 'derived' = 'state'): void {
    this.whyFrom = from;
    this.#removedAt = removed ? at : undefined;
    this.whyPath = path;
    this.tab = 'why';
    this.pinWhy(at);
  }

  pinWhy(at: Cursor): void {
    this.#pin = { at, during: this.#session.selection.place };
  }

  /** Rows have keys as the state holds them, so a typed path is looked up first: `stock["7"]` is the row `stock[7]`. */
  async reveal(typed: Path): Promise<void> {
    const { workspace, branch, selection } = this.#session;
    const found = await workspace.attempt(() => workspace.api.watch(branch.id, selection.cursor, sendablePath(typed)));
    const path = found?.rows[0]?.path ?? typed;
    for (let length = 1; length <= path.length; length++) this.expanded.add(rowKey('state', path.slice(0, length)));
    this.search = '';
    this.revealed = path;
    this.tab = 'state';
  }

  toggle(key: string): void {
    if (!this.expanded.delete(key)) this.expanded.add(key);
  }
}

/** A path as the server can be sent it. `[*]` is a symbol, so a path that has one goes as text. */
export function sendablePath(path: Path): Path | string {
  return path.includes(ANY_KEY) ? formatPath(path) : path;
}

export function rowKey(tree: string, path: Path): string {
  return `${tree} ${formatPath(path)}`;
}
