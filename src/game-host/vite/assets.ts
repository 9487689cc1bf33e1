import { readFileSync } from 'node:fs';
import { serialize } from 'node:v8';
import type { OnLoadResult, Plugin } from 'esbuild';
import { pathFrom } from '../../node/paths.ts';
import { kindOf } from '../../values/kind.ts';
import type { Project, ReadSource } from './project.ts';

const PICTURES = 'apng|avif|bmp|cur|gif|ico|jfif|jpe?g|jxl|pjp|pjpeg|png|svg|webp';
const MEDIA = 'aac|flac|m4a|mov|mp3|mp4|ogg|opus|vtt|wav|webm';
const ASSET = new RegExp(`\\.(${PICTURES}|${MEDIA}|eot|otf|ttf|woff2?|pdf|webmanifest)$`, 'i');
const STYLE = /\.(css|less|p(ost)?css|s[ac]ss|sss|styl(us)?)$/;

/** Loads what is neither code nor JSON, and any file whose import has a query such as `?raw`. */
export function loadAssets(project: Project, read: ReadSource, mention: (path: string) => void): Plugin {
  const exporting = (value: string): OnLoadResult => ({ contents: `export default ${JSON.stringify(value)};` });
  return {
    name: 'vite-assets',
    setup(build) {
      build.onLoad({ filter: /./, namespace: 'file' }, async ({ path, suffix }) => {
        const query = new URLSearchParams(suffix);
        const isStyle = STYLE.test(path);
        if (query.has('raw') || (isStyle && query.has('inline'))) return exporting(read(path));
        if (query.has('worker') || query.has('sharedworker') || query.has('init'))
          return {
            errors: [{ text: `A game cannot import with ${suffix}. Import it where you draw`, detail: 'LOAD' }],
          };
        if (/\.ya?ml$/.test(path) && !query.has('url')) return yamlModule(read(path), path);
        if (!isStyle && !ASSET.test(path) && !query.has('url')) return undefined;
        mention(path);
        if (query.has('inline')) return { contents: readFileSync(path), loader: 'dataurl' };
        if (!isStyle || query.has('url')) return exporting(urlOf(path, project));
        // A CSS module gives the name of each of its classes.
        return path.includes('.module.')
          ? { contents: 'export default new Proxy({}, { get: (_, name) => name });' }
          : { contents: '' };
      });
    },
  };
}

function urlOf(path: string, { base, root, publicDir }: Project): string {
  const inPublic = publicDir ? pathFrom(publicDir, path) : '..';
  return base + encodeURI(inPublic.startsWith('..') ? pathFrom(root, path) : inPublic);
}

/** As with JSON, the document is the default export, and each of its keys is an export too. */
async function yamlModule(text: string, file: string): Promise<OnLoadResult> {
  const { CORE_SCHEMA, load, mergeTag, YAMLException } = await import('js-yaml');
  try {
    const value: unknown = load(text, { schema: CORE_SCHEMA.withTags(mergeTag) });
    const keys = kindOf(value) === 'object' ? Object.keys(value as object).filter((key) => key !== 'default') : [];
    const named = keys
      .map((key) => JSON.stringify(key))
      .map((key, i) => `const _${i} = data[${key}]; export { _${i} as ${key} };`);
    // JSON would lose `.inf`, and would write out each alias in full.
    const data = `deserialize(Buffer.from('${serialize(value).toString('base64')}', 'base64'))`;
    return {
      contents: `import { deserialize } from 'node:v8'; const data = ${data}; export default data; ${named.join(' ')}`,
    };
  } catch (error) {
    if (!(error instanceof YAMLException)) throw error;
    return {
      errors: [
        { text: `Cannot read the YAML: ${error.reason}`, location: { file, line: (error.mark?.line ?? 0) + 1 } },
      ],
    };
  }
}
