import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Plugin } from 'esbuild';
import type { Project } from './project.ts';

const RESOLVING = 'alias';

/** An import's path after the first of the project's aliases that matches it. */
export function aliased(path: string, { aliases }: Project): string {
  for (const { find, replacement } of aliases) {
    const pattern = typeof find === 'string' ? find : new RegExp(find.source, find.flags);
    const matches = typeof pattern === 'string' ? `${path}/`.startsWith(`${pattern}/`) : pattern.test(path);
    if (matches) return path.replace(pattern, replacement);
  }
  return path;
}

/** Resolves aliases, and paths that start at the project's root or in its public folder, such as `/logo.svg`. */
export function resolveAsVite(project: Project): Plugin {
  return {
    name: 'vite-paths',
    setup(build) {
      const filter = project.aliases.length > 0 ? /./ : /^\//;
      build.onResolve({ filter, namespace: 'file' }, async ({ path, kind, resolveDir, importer, pluginData }) => {
        if (pluginData) return undefined;
        const target = aliased(path, project);
        const folders = target.startsWith('/') ? [project.root, project.publicDir].filter((at) => existsSync(at)) : [];
        for (const candidate of [...(target === path ? [] : [target]), ...folders.map((at) => join(at, target))]) {
          const found = await build.resolve(candidate, { kind, resolveDir, importer, pluginData: RESOLVING });
          if (found.errors.length === 0) return found;
        }
        return undefined;
      });
    },
  };
}
