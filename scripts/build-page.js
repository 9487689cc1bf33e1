// Builds dist/page-head.html: all of an exported page but its first line and its trace. It takes the window's own bundle
// from dist/renderer. The code is packed, and renderer/page/boot.ts unpacks it.
import { createHash } from 'node:crypto';
import { appendFileSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { build } from 'esbuild';

const ASSETS = 'dist/renderer/assets';
const LICENSES = 'dist/renderer/licenses.md';

function onlyAsset(ending) {
  const names = readdirSync(ASSETS).filter((name) => name.endsWith(ending));
  if (names.length !== 1) throw new Error(`An exported page needs the window as one ${ending} file, not ${names}.`);
  return readFileSync(join(ASSETS, names[0]), 'utf8');
}

const dataUrl = (type, path) => `data:${type};base64,${readFileSync(path, 'base64')}`;

/** Other scripts are drawn in the system's fonts. */
function withLatinFonts(css) {
  return css.replace(/@font-face\s*\{[^}]*\}/g, (rule) => {
    const [, url, name] = /url\((\.\/([^)]+))\)/.exec(rule);
    return name.includes('-latin-wght-') ? rule.replace(url, dataUrl('font/woff2', join(ASSETS, name))) : '';
  });
}

async function bundled(entry) {
  const options = { bundle: true, minify: true, format: 'iife', target: 'es2023', write: false };
  // The decoder would use this to fetch itself, if it were not handed over.
  const { outputFiles } = await build({ entryPoints: [entry], define: { 'import.meta.url': '""' }, ...options });
  return outputFiles[0].text.trim();
}

/** Vite lists the licences of the window's code. The fonts, the worker's decoders and our own are added to that list. */
function licenses() {
  const others = ['@fontsource-variable/inter', '@fontsource-variable/jetbrains-mono', 'brotli-dec-wasm', 'pako'];
  const sections = [['vera-kit', '.'], ...others.map((name) => [name, `node_modules/${name}`])].map(
    ([name, folder]) => {
      const file = readdirSync(folder).find((each) => /^LICENSE(-MIT)?(\.\w+)?$/.test(each));
      return `\n## ${name}\n\n${readFileSync(join(folder, file), 'utf8')}`;
    },
  );
  appendFileSync(LICENSES, sections.join(''));
  return readFileSync(LICENSES, 'utf8').replaceAll('<', '&lt;');
}

export async function buildPage() {
  const packed = {
    app: onlyAsset('.js'),
    style: withLatinFonts(onlyAsset('.css')),
    worker: await bundled('src/page/worker.ts'),
    decoder: readFileSync(createRequire(import.meta.url).resolve('brotli-dec-wasm/web/bg.wasm')),
  };
  const boot = await bundled('renderer/page/boot.ts');
  const hashes = [boot, packed.app].map((code) => `'sha256-${createHash('sha256').update(code).digest('base64')}'`);
  const head = readFileSync('renderer/page/head.html', 'utf8')
    .replace('%HASHES%', hashes.join(' '))
    .replace('%ICON%', dataUrl('image/svg+xml', 'renderer/icon.svg'));
  const parts = Object.entries(packed).map(
    ([id, content]) =>
      `<script type="text/plain" id="${id}">${gzipSync(content, { level: 9 }).toString('base64')}</script>\n`,
  );
  parts.push(`<script type="text/markdown" id="licenses">${licenses()}</script>\n`);
  writeFileSync('dist/page-head.html', `${head}${parts.join('')}<script>${boot}</script>\n`);
}
