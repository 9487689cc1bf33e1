import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import envPaths from 'env-paths';
import { readRecord, writeRecord } from './json-file.ts';

interface Stored {
  recent: string[];
  preferences: Record<string, unknown>;
}

const MOST_RECENT = 10;

/** Where settings and kept histories are: `VERA_HOME`, or else the system's place for an application's data. */
export function defaultHome(): string {
  return resolve(process.env.VERA_HOME || envPaths('vera-kit', { suffix: '' }).data);
}

/** What outlasts a launch. The file is read each time, as several debuggers may share it. */
export class Settings {
  private readonly path: string;

  constructor(home: string) {
    this.path = join(home, 'settings.json');
  }

  recent(): string[] {
    return this.read().recent.filter((path) => existsSync(path));
  }

  opened(path: string): void {
    const stored = this.read();
    writeRecord(this.path, { ...stored, recent: [...new Set([path, ...stored.recent])].slice(0, MOST_RECENT) });
  }

  /** `undefined` removes the key. False where the file could not be written. */
  setPreference(key: string, value: unknown): boolean {
    const stored = this.read();
    const preferences = { ...stored.preferences, [key]: value };
    if (value === undefined) delete preferences[key];
    return writeRecord(this.path, { ...stored, preferences });
  }

  read(): Stored {
    const { recent, preferences } = readRecord<Stored>(this.path);
    return { recent: Array.isArray(recent) ? recent : [], preferences: { ...preferences } };
  }
}
