import { basename } from 'node:path';
import { History } from '../history/history.ts';
import { assertPlayable } from '../game-host/extend.ts';
import { fail } from '../values/user-error.ts';
import { Queue } from '../game-client/queue.ts';
import { FileLines } from '../node/traces/file-lines.ts';
import type { Header } from '../trace/step.ts';
import type { Tagged } from '../values/tagged.ts';
import type { BranchId, SessionInfo } from './api.ts';
import { Branch, closeRun, dropRun, type Run } from './branch.ts';
import type { GameLink } from './game-link.ts';
import { SessionFolder } from './kept.ts';
import type { Task } from './tasks.ts';

let lastId = 0;

/** One opened game or trace, with its branches. */
export class Session {
  readonly id = ++lastId;
  /** Whatever changes branches runs through here, so a command sent during a reload lands on the new run. */
  readonly queue = new Queue();
  readonly branches: Branch[] = [];
  readonly notices: string[] = [];
  /** Aborted when the session closes. */
  readonly ended = new AbortController();
  kind: SessionInfo['kind'];
  path: string;
  current!: Branch;
  game: GameLink | undefined;
  /** A game that would not attach. It is tried again when it is saved. */
  awaited: GameLink | undefined;
  script: { path: string; commands: Tagged[]; sent: number } | undefined;
  private readonly folder: SessionFolder;
  private lastBranch = 0;
  private lastFile = 0;

  constructor(home: string, kind: SessionInfo['kind'], path: string) {
    this.folder = new SessionFolder(home);
    this.kind = kind;
    this.path = path;
  }

  branch(id: BranchId): Branch {
    return this.branches.find((branch) => branch.id === id) ?? fail('BAD_INPUT', 'That branch is no longer open.');
  }

  /** The running game. */
  playing(): NonNullable<GameLink['running']> {
    assertPlayable(this.current.history);
    if (this.isForeignRun()) fail('BAD_INPUT', 'This run is of another game than the one that is open.');
    return this.game?.running ?? fail('BAD_INPUT', 'This needs the game. Attach it to the trace first.');
  }

  newRun(header: Header): Run {
    const lines = FileLines.create(this.newFile(), header);
    return { history: new History(header, lines), lines, own: true };
  }

  /** A run of our own that starts as the first `steps` of another. */
  async forkRun({ history, lines, hangs = new Map() }: Run, steps: number, task: Task): Promise<Run> {
    const copy = await lines.fork(this.newFile(), steps, task);
    const shared = new Map([...hangs].filter(([step]) => step <= steps));
    return { history: history.fork(steps, copy), lines: copy, own: true, hangs: shared };
  }

  /** The first branch becomes the current one. A name that is taken gets a number. */
  add(name: string, run: Run): Branch {
    let unique = name;
    for (let n = 2; this.branches.some((branch) => branch.name === unique); n++) unique = `${name} (${n})`;
    const branch = new Branch(this.lastBranch++, unique, run);
    branch.version = this.game?.version ?? 0;
    this.branches.push(branch);
    this.current ??= branch;
    return branch;
  }

  remove(branch: Branch): void {
    this.branches.splice(this.branches.indexOf(branch), 1);
    for (const other of this.branches) {
      if (other.forkedFrom?.branch === branch.id) other.forkedFrom = undefined;
      if (other.reloaded?.old === branch.id) other.reloaded = undefined;
    }
    if (this.current === branch) this.current = this.branches[0]!;
    this.drop(branch.run);
  }

  /** Removes a run's file, once the record of the session no longer points to it. */
  drop(run: Run): void {
    this.describe();
    dropRun(run);
  }

  /** Brings the record that a recovery reads up to date. */
  describe(): void {
    const played = this.branches.filter(({ run }) => run.own && run.history.stepCount > 0);
    this.folder.describe({
      name: this.current.history.header.game,
      game: (this.game ?? this.awaited)?.path,
      branches: played.map((each) => ({
        name: each.name,
        file: basename(each.run.lines.path),
        current: each === this.current,
        fixed: each.version === undefined,
      })),
      closed: false,
    });
  }

  info(): SessionInfo {
    const { id, kind, path, notices, game, script } = this;
    const next = script?.commands[script.sent];
    return {
      ...{ id, kind, path, notices, name: this.current.history.header.game },
      branches: this.branches.map((branch) => branch.info()),
      branch: this.current.id,
      ...(game?.running && !this.isForeignRun() && { game: game.status() }),
      ...(script && {
        script: { path: script.path, length: script.commands.length, sent: script.sent, ...(next && { next }) },
      }),
    };
  }

  async close(): Promise<void> {
    this.ended.abort();
    void this.awaited?.close();
    const stopped = this.game?.close();
    await this.queue.run(() => Promise.all(this.branches.map((branch) => branch.loading)));
    if (this.current) this.describe();
    for (const { run } of this.branches) closeRun(run.lines);
    this.folder.close();
    await stopped;
  }

  /** Any game may attach to a window, whichever is open there. */
  private isForeignRun(): boolean {
    const { feed, history } = this.current;
    const name = this.game?.running?.stage.game.outline.name;
    return feed !== undefined && this.kind === 'game' && name !== history.header.game;
  }

  private newFile(): string {
    return this.folder.file(`${++this.lastFile}.vera.jsonl`);
  }
}
