import { join } from 'node:path';
import { parseEnv } from 'node:util';
import { expand } from 'dotenv-expand';
import type { Project, ReadSource } from './project.ts';

/** A later file overrides an earlier one, and the environment overrides them all. */
const FILES = ['.env', '.env.local', '.env.development', '.env.development.local'];

/** The value of `import.meta.env`. A variable without the project's prefix may be a secret, and is left out. */
export function envOf({ envDir, envPrefixes, base }: Project, read: ReadSource): Record<string, unknown> {
  const texts = envDir === false ? [] : FILES.map((name) => read(join(envDir, name)));
  const parsed = Object.assign({}, ...texts.map((text) => parseEnv(text))) as Record<string, string>;
  // With `parsed` in the environment too, a variable can use one that comes after it.
  expand({ parsed, processEnv: { ...parsed, ...process.env } as Record<string, string> });
  const variables = Object.entries({ ...parsed, ...process.env }).filter(([name]) =>
    envPrefixes.some((prefix) => name.startsWith(prefix)),
  );
  return { ...Object.fromEntries(variables), BASE_URL: base, MODE: 'development', DEV: true, PROD: false, SSR: false };
}
