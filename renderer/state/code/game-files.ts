import type { CallLines, SourceLocation } from '../../../src/server/api.ts';
import type { SessionState } from '../session.svelte.ts';
import { SourceFile } from './source-file.ts';

export interface NeededFiles {
  files: Map<string, SourceFile>;
  /** The text is of a save that did not load, and not of the code that runs. */
  broken?: boolean;
}

/** The text of the game's files. Each is fetched once for a version of the game. */
export class GameFiles {
  readonly #session: SessionState;
  #kept = { version: '', byName: new Map<string, Promise<SourceFile>>() };

  constructor(session: SessionState) {
    this.#session = session;
  }

  named(name: string): Promise<SourceFile> {
    const { workspace, info } = this.#session;
    const version = [info.game?.path, info.game?.version].join();
    if (this.#kept.version !== version) this.#kept = { version, byName: new Map() };
    const { byName } = this.#kept;
    if (!byName.has(name)) {
      const read = workspace.api.codeFile(name).then(({ text, lines }) => new SourceFile(name, text, lines));
      byName.set(name, read);
      read.catch(() => byName.delete(name));
    }
    return byName.get(name)!;
  }

  /** The files that a call ran, and the one that `at` is in. */
  async needed(call: CallLines | undefined, at: SourceLocation | undefined): Promise<NeededFiles> {
    const names = new Set(call?.frames.map(({ file }) => file));
    const files = new Map(await Promise.all([...names].map(async (name) => [name, await this.named(name)] as const)));
    if (!at || names.has(at.file)) return { files };
    // The file may be data, or from a save that did not load, and then it has no lines to count.
    const { text, broken } = await this.#session.workspace.api.source(at);
    const plain = new SourceFile(at.file, text, []);
    files.set(at.file, broken ? plain : await this.named(at.file).catch(() => plain));
    return { files, broken };
  }
}
