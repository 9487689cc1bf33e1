import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import GithubSlugger from 'github-slugger';
import { marked } from 'marked';
import { ROOT } from '../cli/vera.ts';

export const PAGES = [
  'README.md',
  ...readdirSync(join(ROOT, 'docs'))
    .filter((name) => name.endsWith('.md'))
    .map((name) => `docs/${name}`),
];

/** A fenced block, with what the comments before it say. docs/architecture.md explains them. */
export interface Block {
  lang: string;
  text: string;
  file?: string;
  start?: string;
  around?: string;
  'not run'?: string;
}

export function readPage(path: string) {
  const source = readFileSync(join(ROOT, path), 'utf8');
  const page = { source, blocks: [] as Block[], links: [] as string[], anchors: [] as string[] };
  const slugger = new GithubSlugger();
  let notes = {};
  marked.walkTokens(marked.lexer(source), (token) => {
    if (token.type === 'link' || token.type === 'image') page.links.push(token.href);
    if (token.type === 'heading') page.anchors.push(slugger.slug(token.text));
    if (token.type === 'html') {
      for (const [, key, value] of token.text.matchAll(/<!-- (file|start|around|not run): (.*?) -->/g))
        notes[key] = value;
    }
    if (token.type === 'code') {
      page.blocks.push({ lang: token.lang ?? '', text: token.text, ...notes });
      notes = {};
    }
  });
  return page;
}
