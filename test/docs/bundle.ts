import { build, type Plugin } from 'esbuild';

const asInAProject: Plugin = {
  name: 'as-in-a-project',
  setup(bundler) {
    // Its parts are folders, which only a bundler can import.
    bundler.onResolve({ filter: /^boardgame\.io\/\w+$/ }, ({ path }) => ({
      path: `${path.replace('/', '/dist/cjs/')}.js`,
      external: true,
    }));
  },
};

/** Makes a script of the manual into one that Node can run. */
export async function bundleScript(entry: string, outfile: string) {
  await build({
    entryPoints: [entry],
    outfile,
    bundle: true,
    format: 'esm',
    packages: 'external',
    plugins: [asInAProject],
  });
}
