import { existsSync, realpathSync } from 'node:fs';
import { basename, dirname, resolve } from 'node:path';
import { bundleGame } from '../game-host/bundle.ts';
import { startProcess, type GameOptions } from '../game-host/process.ts';
import { isMentioned } from '../game-host/read-modules.ts';
import { startStepper } from '../game-host/start-stepper.ts';
import { GameClient } from '../game-client/game-client.ts';
import { contentOf } from '../node/content-of.ts';
import { FileWatcher } from '../node/file-watcher.ts';
import type { CodeVersion } from '../session/branch.ts';
import type { GameHost } from '../session/hosts.ts';
import { fail, problemOf, type Problem, type SourceLocation } from '../values/user-error.ts';
import { codeVersion } from './code-version.ts';
import { shownPath } from './picker.ts';
import { ReadFiles } from './read-files.ts';

// A module, or a folder that may hold one.
const IMPORTABLE = /\.([cm]?[jt]sx?|json)$|^[^.]+$/;
/** Failures that can end though no file that was read has changed, as when a missing one is written. */
const MAY_PASS = ['LOAD', 'BAD_INPUT', 'CANCELLED'];

/** A game module on disk. Each version runs in a child process of its own, and its files are watched for the next. */
export class WatchedGame implements GameHost {
  readonly path: string;
  version: CodeVersion = '';
  onSave: () => void = () => {};
  private readonly options: GameOptions;
  private readonly watcher: FileWatcher;
  /** What the last attempt to load was made from, whether or not it worked. */
  private lastRead = new ReadFiles();
  /** The text of each file, by its whole path, in the last version that loaded. */
  private sources = new Map<string, string>();
  /** A newer version that did not. */
  private broken: { problem: Problem; sources: Map<string, string> } | undefined;
  /** Files that any version has read for itself, and those given to `watchToo`. */
  private readonly otherFiles = new Set<string>();
  private closed = false;

  /** With `onFileSaved`, a change to a file calls that, and the game waits for `catchUp`. */
  constructor(path: string, options: GameOptions, onFileSaved?: () => void) {
    this.watcher = new FileWatcher(onFileSaved ?? (() => this.onSave()));
    this.path = shownPath(existsSync(path) ? realpathSync(path) : resolve(path));
    this.options = options;
  }

  async load<T>(signal: AbortSignal, use: (client: GameClient) => Promise<T>): Promise<T> {
    const sources = new Map<string, string>();
    const data = new Map<string, Buffer>();
    const read = (this.lastRead = new ReadFiles());
    for (const file of this.otherFiles) read.add(file, contentOf(file));
    const fileRead = (file: string): void => {
      this.otherFiles.add(file);
      data.set(file, contentOf(file));
      read.add(file, data.get(file)!);
    };
    const start = () => startProcess({ ...this.options, fileRead });
    const readAt = Date.now();
    let client: GameClient | undefined;
    const interrupt = (): void => client?.interrupt();
    signal.addEventListener('abort', interrupt);
    try {
      client = await GameClient.open(start, bundleGame(resolve(this.path), sources), signal);
      const { entry } = client.bundle;
      client.sources = sources;
      client.startStepper = () => startStepper(entry, sources, this.options.limits);
      client.startSilent = () => startProcess({ limits: this.options.limits });
      const result = await use(client);
      [this.sources, this.broken] = [sources, undefined];
      this.version = codeVersion(resolve(this.path), [...sources, ...data]);
      return result;
    } catch (error) {
      void client?.close();
      this.broken = { problem: problemOf(error), sources };
      throw error;
    } finally {
      signal.removeEventListener('abort', interrupt);
      for (const [file, text] of sources) {
        if (isMentioned(text)) read.addUnread(file);
        else read.add(file, text);
      }
      this.watch(readAt);
    }
  }

  /** Calls `onSave` if the files are not as they were last read. Unlike the watcher, it cannot be late. */
  catchUp(): void {
    if (this.lastRead.haveChanged() || MAY_PASS.includes(this.broken?.problem.code ?? '')) this.onSave();
  }

  watchToo(path: string): void {
    if (this.otherFiles.has(path)) return;
    this.otherFiles.add(path);
    this.lastRead.add(path, contentOf(path));
    this.watch(Date.now());
  }

  /** The whole path of one of the game's files. Any other file is refused. */
  fileOf({ file }: SourceLocation): string {
    const path = resolve(dirname(this.path), file);
    if (this.sources.has(path) || this.broken?.sources.has(path)) return path;
    return fail('BAD_INPUT', `${file} is not a file of this game.`);
  }

  /** A file as it was loaded: in the code that runs, unless the place is where a newer version broke. */
  sourceAt({ file, line }: SourceLocation): { text: string; broken: boolean } {
    const path = this.fileOf({ file, line });
    const [running, newer] = [this.sources.get(path), this.broken?.sources.get(path)];
    const brokeHere = this.broken?.problem.file === file && this.broken.problem.line === line;
    const broken = newer !== undefined && (brokeHere || running === undefined);
    return { text: broken ? newer : running!, broken };
  }

  close(): void {
    this.closed = true;
    this.watcher.close();
  }

  private watch(readAt: number): void {
    const { sources, broken, otherFiles } = this;
    const files = [resolve(this.path), ...sources.keys(), ...(broken?.sources.keys() ?? []), ...otherFiles];
    // While the game is broken, any new module beside its files may be the import that was missing.
    if (!this.closed) this.watcher.track(files, readAt, (path) => !!this.broken && IMPORTABLE.test(basename(path)));
  }
}
