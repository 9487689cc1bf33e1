import { createRequire } from 'node:module';
import { dirname, normalize } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { ResolvedConfig } from 'vite';
import type { ViteSettings } from '../../game-client/protocol.ts';
import { fail } from '../../values/user-error.ts';
import { limitedAsync } from './time-limit.ts';

/** What the project's own Vite makes of its config and plugins. Gives nothing where Vite is not installed. */
export async function viteSettings(configFile: string): Promise<ViteSettings | undefined> {
  const vite = installedVite(configFile);
  if (!vite) return undefined;
  process.chdir(dirname(configFile));
  const config = await limitedAsync(async () => {
    const loaded = (await import(vite)) as typeof import('vite') & { default?: typeof import('vite') };
    // Before version 7, `require` finds a CommonJS entry.
    return (loaded.default ?? loaded).resolveConfig({ configFile, logLevel: 'silent' }, 'serve');
  }).catch((error: Error) => fail('LOAD', `Vite cannot load ${configFile}: ${error.message}`));
  return settingsIn(config);
}

function installedVite(from: string): string | undefined {
  try {
    return pathToFileURL(createRequire(from).resolve('vite')).href;
  } catch {
    return undefined;
  }
}

function settingsIn(config: ResolvedConfig): ViteSettings {
  const { root, base, publicDir, envDir, envPrefix, resolve, define, configFileDependencies } = config;
  const asCode = (value: unknown): string =>
    typeof value === 'string' ? value : (JSON.stringify(value) ?? 'undefined');
  return {
    ...{ root, base, publicDir, envDir },
    configImports: configFileDependencies.map((path) => normalize(path)),
    envPrefixes: [envPrefix ?? 'VITE_'].flat(),
    aliases: resolve.alias.map(({ find, replacement }) => ({
      find: typeof find === 'string' ? find : { source: find.source, flags: find.flags },
      replacement,
    })),
    define: Object.fromEntries(Object.entries(define ?? {}).map(([name, value]) => [name, asCode(value)])),
  };
}
