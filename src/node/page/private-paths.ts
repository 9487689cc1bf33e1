import { realpathSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, resolve } from 'node:path';
import { folderHider, folderPattern } from '../../trace/hidden-folders.ts';
import type { StepError, Unmet } from '../../trace/step.ts';
import type { Fields } from '../../values/kind.ts';
import { fail } from '../../values/user-error.ts';
import { ownFile } from '../own-files.ts';

/** Keeps the folders of this machine out of a page. */
export class PrivatePaths {
  /** Whether any folder has been hidden. */
  hidden = false;
  private readonly hide: (text: string) => string;
  private readonly own: RegExp;
  private readonly account = basename(homedir());

  /** The user's own folder, the current one and ours are known without being given. */
  constructor(folders: string[]) {
    const given = [homedir(), '.', ownFile(), ...folders].map((folder) => resolve(folder));
    const known = [...new Set([...given, ...given.map(followingLinks)])];
    this.hide = folderHider(known);
    this.own = new RegExp(folderPattern(known));
  }

  /** A line of a trace, with the folders in its error and its failed checks hidden. Step 0 is the header. */
  inStep(line: string, step: number): string {
    if (step > 0 && /"(?:error|unmet)"\s*:/.test(line)) {
      const { error, unmet } = JSON.parse(line) as Fields;
      const hidden = this.inValue({ error, unmet }, this.relativeFolders(error, unmet));
      if (JSON.stringify(hidden) !== JSON.stringify({ error, unmet }))
        line = JSON.stringify({ ...(JSON.parse(line) as Fields), ...hidden });
    }
    // To hide a folder in the game's own data would change what the trace says.
    const folder = this.own.exec(line)?.[0];
    if (folder === undefined) return line;
    return fail(
      'BAD_INPUT',
      `${step > 0 ? `Step ${step}` : 'The start of the trace'} has a path of this machine, ${folder}, in the game's ` +
        'own data, and a page is for sharing. Keep the path out of that data, or use vera export --keep-paths.',
    );
  }

  /** A line of the views, which are only looked at. */
  inViews(line: string): string {
    return this.own.test(line) ? JSON.stringify(this.inValue(JSON.parse(line))) : line;
  }

  /**
   * The folders of a step's files that tell of this machine, though they are relative. The way out of a project names
   * what lies around it, as in `../../ann/work/`, and so does the way into one from above, as in `home/ann/orcs/`.
   */
  private relativeFolders(error: unknown, unmet: unknown): string[] {
    const { file, stack = [] } = (error ?? {}) as StepError;
    const files = [file, ...[...stack, ...((unmet ?? []) as Unmet[])].map((each) => each.file)];
    const folders = files.map((each = '') => /^.*[\\/]/s.exec(each)?.[0] ?? '');
    const isPrivate = (folder: string): boolean => {
      const names = folder.split(/[\\/]+/).slice(0, -1);
      if (names[0] === '..') return names.some((name) => name !== '..');
      return (
        names.includes(this.account) ||
        (/^(home|Users)$/.test(names[0] ?? '') && names.length > 1) ||
        this.own.test(`/${folder}`)
      );
    };
    // One that starts at the top is hidden as any other such path is.
    return folders
      .filter((folder) => !/^([\\/…]|\w:)/.test(folder) && isPrivate(folder))
      .sort((a, b) => b.length - a.length);
  }

  private inValue<T>(json: T, folders: string[] = []): T {
    const hideIn = (_key: string, value: unknown): unknown => {
      if (typeof value !== 'string') return value;
      const hidden = folders.reduce((text, folder) => text.replaceAll(folder, '…/'), this.hide(value));
      this.hidden ||= hidden !== value;
      return hidden;
    };
    return JSON.parse(JSON.stringify(json), hideIn) as T;
  }
}

function followingLinks(folder: string): string {
  try {
    return realpathSync(folder);
  } catch {
    return folder;
  }
}
