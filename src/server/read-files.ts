import { statSync } from 'node:fs';
import { contentOf } from './code-version.ts';

/** On the coarsest file systems, two saves this close together can have the same time. */
const CLOCK_GRAIN_MS = 2000;

/** Files with the content that they had when they were read, as bytes or as decoded text. */
export class ReadFiles {
  private readonly files = new Map<string, { content: string | Buffer; stamp?: string }>();

  add(path: string, content: string | Buffer): void {
    this.files.set(path, { content });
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
    return false;
  }
}

function settledStamp(path: string): string | undefined {
  try {
    const { ino, size, ctimeMs } = statSync(path);
    return Date.now() - ctimeMs > CLOCK_GRAIN_MS ? `${ino} ${size} ${ctimeMs}` : undefined;
  } catch {
    return undefined;
  }
}
