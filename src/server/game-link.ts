import { existsSync, realpathSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { GameOracle } from '../game-host/ask-game.ts';
import { bundleGame } from '../game-host/bundle.ts';
import { startGame, type GameOptions } from '../game-host/game-process.ts';
import { fail, problemOf, type Problem, type SourceLocation } from '../values/user-error.ts';
import { Stage } from '../game-host/stage.ts';
import { SourceWatcher } from '../node/watch-sources.ts';
import type { GameStatus, SourceExcerpt } from './api.ts';
import { shownPath } from './picker.ts';

const LINES_BEFORE = 8;
const LINES_AFTER = 40;

/** A game module on disk: the last version of it that was good, and a watch for the next. */
export class GameLink {
  readonly path: string;
  running: { stage: Stage; oracle: GameOracle } | undefined;
  version = 0;
  /** Why the newest version is not the one that runs. */
  problem: Problem | undefined;
  onSave: () => void = () => {};
  private readonly options: GameOptions;
  private readonly watcher = new SourceWatcher(() => this.onSave());
  private goodSources = new Map<string, string>();
  private newestSources = new Map<string, string>();
  /** Files that any version has read for itself. */
  private readonly dataFiles = new Set<string>();
  private closed = false;

  constructor(path: string, options: GameOptions) {
    this.path = existsSync(path) ? realpathSync(path) : path;
    this.options = { ...options, fileRead: (file) => void this.dataFiles.add(file) };
  }

  /** Loads the files as they are now. The new version takes over only if `trial` succeeds on it. */
  async load<T>(signal: AbortSignal, trial: (stage: Stage) => Promise<T>): Promise<T> {
    const sources = new Map<string, string>();
    const readAt = Date.now();
    let stage: Stage | undefined;
    const interrupt = (): void => stage?.interrupt();
    signal.addEventListener('abort', interrupt);
    try {
      stage = new Stage(await startGame(bundleGame(this.path, sources), { ...this.options, signal }), this.options);
      const result = await trial(stage);
      if (this.closed) fail('CANCELLED', 'Cancelled.');
      void this.running?.stage.close();
      this.running = { stage, oracle: new GameOracle(stage) };
      this.goodSources = sources;
      this.problem = undefined;
      this.version++;
      return result;
    } catch (error) {
      void stage?.close();
      this.problem = problemOf(error);
      throw error;
    } finally {
      signal.removeEventListener('abort', interrupt);
      this.newestSources = sources;
      const files = [this.path, ...this.goodSources.keys(), ...sources.keys(), ...this.dataFiles];
      if (!this.closed) this.watcher.track(files, readAt, this.problem !== undefined);
    }
  }

  status(): GameStatus {
    const { version, problem } = this;
    const { name, ...outline } = this.running!.stage.game.outline;
    return { ...outline, path: shownPath(this.path), version, ...(problem && { problem }) };
  }

  /** The whole path of one of the game's files. Any other file is refused. */
  fileOf({ file }: SourceLocation): string {
    const path = resolve(dirname(this.path), file);
    if (!this.goodSources.has(path) && !this.newestSources.has(path))
      fail('BAD_INPUT', `${file} is not a file of this game.`);
    return path;
  }

  /** A place is in the code that runs, unless it is that of the problem with the newest. */
  excerpt(at: SourceLocation): SourceExcerpt {
    const path = this.fileOf(at);
    const texts = [this.goodSources.get(path), this.newestSources.get(path)];
    if (this.problem?.file === at.file && this.problem.line === at.line) texts.reverse();
    const firstLine = Math.max(1, at.line - LINES_BEFORE);
    const lines = (texts[0] ?? texts[1]!).split(/\r?\n/).slice(firstLine - 1, at.line + LINES_AFTER);
    return { file: at.file, line: at.line, firstLine, lines };
  }

  async close(): Promise<void> {
    this.closed = true;
    this.watcher.close();
    await this.running?.stage.close();
  }
}
