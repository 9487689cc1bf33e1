// A real workspace with real files, whose game runs in this process, and the model that it is held against: the set of
// runs that have been made, and the traces that were brought in.
import { cpSync, existsSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { serverApi } from '../../../src/server/api.ts';
import { historiesIn } from '../../../src/server/session-record.ts';
import { Workspace } from '../../../src/server/workspace.ts';
import { UserError } from '../../../src/values/user-error.ts';
import { hostOf } from '../in-memory.ts';
import { hunt, replayed, type Version } from './hunt.ts';

/** No process has this id, so a folder that is named for it was left by a crash. */
const DEAD_PROCESS = 2 ** 30;

export class World {
  readonly folder: string;
  readonly game: string;
  /** What is in the game's file. `undefined` does not load. */
  code: Version | undefined = 'first';
  workspace: Workspace;
  api: ReturnType<typeof serverApi>;
  /** The export of each branch that has been on show, but for a file that is still on disk as it was. */
  readonly made = new Set<string>();
  readonly brought = new Set<string>();
  private readonly replays = new Set<string>();
  private launches = 0;
  private readonly sabotage: (workspace: Workspace) => void;

  constructor(folder: string, sabotage: (workspace: Workspace) => void = () => {}) {
    this.folder = folder;
    this.sabotage = sabotage;
    writeFileSync((this.game = join(folder, 'hunt.ts')), '');
    this.launch();
  }

  get session() {
    return this.workspace.session;
  }

  exported({ history } = this.session.current): string {
    return [...history.lines(), ''].join('\n');
  }

  /** Starts another debugger on the files as they are at this instant, and expects all that was on show. */
  async killAndRecover(codeMeanwhile: Version | undefined): Promise<void> {
    const shown = this.onShow();
    this.copyFiles();
    if (await this.relaunch(codeMeanwhile)) expect(this.onShow(), 'all that was on show is recovered').toEqual(shown);
  }

  /** The same in the middle of an action: `moment` counts the starts and ends of the store's calls. */
  async killDuring(action: () => unknown, moment: number): Promise<void> {
    const { store } = this.session;
    const pass = () => --moment === 0 && this.copyFiles();
    for (const name of ['create', 'fork', 'flush', 'record', 'discard', 'setAside', 'takeBack']) {
      const call = store[name].bind(store);
      store[name] = (...args) => [pass(), call(...args), pass()][1];
    }
    try {
      await action();
    } finally {
      if (moment > 0) this.copyFiles();
      moment = 0;
      await this.relaunch(this.code);
    }
  }

  /** Holds each branch against the code that it names, and notes it as made. */
  check(): void {
    for (const branch of this.session?.branches ?? []) {
      const { version, origin, history, name } = branch;
      const text = this.exported(branch);
      if (version === undefined) expect(this.brought, `${name} is as it was brought in`).toContain(text);
      else if (!this.replays.has(version + text))
        expect(text, `${name} replays on the code that it names`).toBe(replayed(version, text));
      this.replays.add(version + text);
      if (history.stepCount > 0 && !(origin.kind === 'file' && this.brought.has(text))) this.made.add(text);
    }
  }

  /** Goes through every earlier run and removed branch, as a user would, to find each run that was made. */
  async checkNothingIsLost(): Promise<void> {
    await this.api.close();
    const found: string[] = [];
    for (const { id } of await this.api.earlierRuns()) {
      await this.api.recover(id);
      for (const removed of this.session.info().removed) await this.api.restoreBranch(removed.id);
      found.push(...this.session.branches.map((branch) => this.exported(branch)));
    }
    const lost = [...this.made].filter((text) => !found.some((other) => other.startsWith(text)));
    expect(lost, 'nothing that was made is out of reach').toEqual([]);
  }

  /** Gives the next launch what a kill would leave. */
  private copyFiles(): void {
    const [from, to] = [this.workspace.home, join(this.folder, `home ${this.launches}`)].map(historiesIn);
    for (const id of existsSync(from) ? readdirSync(from) : [])
      cpSync(join(from, id), join(to, id.replace(/^\d+/, `${DEAD_PROCESS}`)), {
        recursive: true,
        preserveTimestamps: true,
      });
  }

  /** Gives whether there was a crash to recover. If there should have been, the last check misses its runs. */
  private async relaunch(code: Version | undefined): Promise<boolean> {
    await this.workspace.stop();
    this.code = code;
    this.launch();
    const [crashed, ...others] = this.workspace.status().recoverable;
    expect(others).toEqual([]);
    if (crashed) await expect(this.api.recover(crashed.id)).resolves.toBeUndefined();
    return crashed !== undefined;
  }

  private onShow() {
    if (!this.session) return undefined;
    const { branch, branches, removed, script } = this.session.info();
    // These two are about this launch's game and console.
    const kept = branches.map(({ otherCode, runs, ...info }) => {
      const whole = this.session.branch(info.id);
      return { ...info, origins: whole.origins, text: this.exported(whole) };
    });
    return { branch, branches: kept, removed, script };
  }

  private launch(): void {
    this.workspace = new Workspace(join(this.folder, `home ${this.launches++}`));
    this.workspace.watchGame = () =>
      hostOf(this.game, () => {
        if (!this.code) throw new UserError({ code: 'SYNTAX', message: 'Unexpected end of file' });
        return { game: hunt(this.code), version: this.code };
      });
    // No page will come, so reading need not leave the processor to one.
    this.workspace.windows.started = Promise.resolve();
    this.sabotage(this.workspace);
    this.api = serverApi(this.workspace);
  }
}
