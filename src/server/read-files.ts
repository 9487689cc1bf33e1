import { statSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import { contentOf } from '../node/content-of.ts';
import { ANY_NEW_FILE, sourceNamesIn } from '../node/file-watcher.ts';
import { stampOf } from './trace-versions.ts';

/** On the coarsest file systems, two saves this close together can have the same time. */
const CLOCK_GRAIN_MS = 2000;

/** Files with the content that they had when they were read, as bytes or as decoded text. */
export class ReadFiles {
  private readonly files = new Map<string, { content: string | Buffer; stamp?: string }>();
  private readonly unread = new Map<string, string>();

  add(path: string, content: string | Buffer): void {
    this.files.set(path, { content });
  }

  /** A file that the bundler did not read, such as a picture, which may be large. It goes by its stamp. */
  addUnread(path: string): void {
    this.unread.set(path, stampOrNames(path));
  }

  /** Goes by content. A file that has been still for a while is not read again until its stamp changes. */
  haveChanged(): boolean {
    for (const [path, file] of this.files) {
      const stamp = settledStamp(path);
      if (stamp !== undefined && stamp === file.stamp) continue;
      const [before, now] = [file.content, contentOf(path)];
      if (typeof before === 'string' ? before !== new TextDecoder().decode(now) : !before.equals(now)) return true;
      if (stamp !== undefined) file.stamp = stamp;
    }
    return [...this.unread].some(([path, before]) => stampOrNames(path) !== before);
  }
}

/** A file's stamp or, for the stand-in of any new file, the names in its folder. */
function stampOrNames(path: string): string {
  return basename(path) === ANY_NEW_FILE ? sourceNamesIn(dirname(path)).join('/') : stampOf(path);
}

function settledStamp(path: string): string | undefined {
  try {
    const { ino, size, ctimeMs } = statSync(path);
    return Date.now() - ctimeMs > CLOCK_GRAIN_MS ? `${ino} ${size} ${ctimeMs}` : undefined;
  } catch {
    return undefined;
  }
}
