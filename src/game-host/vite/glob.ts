import { dirname, join, relative, resolve } from 'node:path';
import type { CallExpression, Node } from '@babel/types';
import { createPathsMatcher, getTsconfig } from 'get-tsconfig';
import { convertPathToPattern, globSync, isDynamicPattern } from 'tinyglobby';
import { ANY_NEW_FILE } from '../../node/file-watcher.ts';
import { pathFrom } from '../../node/paths.ts';
import { UserError } from '../../values/user-error.ts';
import { parseProgram } from '../instrument/parse.ts';
import { bare, codeIn, keyName } from '../instrument/syntax.ts';
import type { Project } from './project.ts';
import { aliased } from './resolve.ts';

interface GlobOptions {
  eager?: boolean;
  import?: string;
  query?: string | Record<string, string>;
  as?: string;
  base?: string;
  exhaustive?: boolean;
  caseSensitive?: boolean;
}

export interface GlobContext {
  project: Project;
  tsconfig: string | undefined;
  /** Whether a file that is there now belongs to this version of the game. */
  belongs(path: string): boolean;
  mention(path: string): void;
}

/** Replaces each `import.meta.glob(…)` in a module with an object of imports. Every line keeps its number. */
export function expandGlobs(text: string, importer: string, context: GlobContext): string {
  const imports: string[] = [];
  let [result, from] = ['', 0];
  for (const call of globCalls(parseProgram(text, importer))) {
    const [patterns, options = {}] = call.arguments.map(valueOf) as [string | string[], GlobOptions?];
    const query = new URLSearchParams(options.as ?? options.query).toString().replace(/=(&|$)/g, '$1');
    const wanted = options.import ?? (options.as === 'raw' || options.as === 'url' ? 'default' : '*');
    const fields = matchesOf([patterns].flat(), options, importer, context, call.loc!.start.line).map(
      ({ key, file }) => {
        const module = JSON.stringify(query ? `${file}?${query}` : file);
        const name = `__veraGlob${imports.length}`;
        const picked = wanted === '*' ? '' : `[${JSON.stringify(wanted)}]`;
        if (options.eager) imports.push(`import * as ${name} from ${module};`);
        const value = options.eager ? name + picked : `() => import(${module}).then((m) => m${picked})`;
        return `${JSON.stringify(key)}: ${value}`;
      },
    );
    const lineBreaks = text.slice(call.start!, call.end!).replace(/[^\n]/g, '');
    result += `${text.slice(from, call.start!)}Object({ ${fields.join()} ${lineBreaks}})`;
    from = call.end!;
  }
  return `${result}${text.slice(from)}\n;${imports.join(' ')}`;
}

function globCalls(node: Node): CallExpression[] {
  const callee = node.type === 'CallExpression' ? bare(node.callee) : undefined;
  const isGlob =
    callee?.type === 'MemberExpression' &&
    bare(callee.object).type === 'MetaProperty' &&
    keyName(callee.property) === 'glob';
  return isGlob ? [node as CallExpression] : codeIn(node).flatMap(globCalls);
}

function valueOf(given: Node | null): unknown {
  const node = bare(given!);
  if (node.type === 'StringLiteral' || node.type === 'BooleanLiteral' || node.type === 'NumericLiteral')
    return node.value;
  if (node.type === 'TemplateLiteral' && node.expressions.length === 0) return node.quasis[0]!.value.raw;
  if (node.type === 'ArrayExpression') return node.elements.map(valueOf);
  if (node.type === 'ObjectExpression' && node.properties.every((each) => each.type === 'ObjectProperty'))
    return Object.fromEntries(node.properties.map(({ key, value }) => [keyName(key), valueOf(value)]));
  const message = 'import.meta.glob takes only literals. Write its patterns and options out in the call';
  throw new UserError({ code: 'LOAD', message, line: node.loc!.start.line });
}

function matchesOf(
  patterns: string[],
  { base, exhaustive = false, caseSensitive = true }: GlobOptions,
  importer: string,
  context: GlobContext,
  line: number,
): { key: string; file: string }[] {
  const { root } = context.project;
  const folder = base ? join(base.startsWith('/') ? root : dirname(importer), base) : dirname(importer);
  const whole = patterns.map((pattern) => {
    const [, not = '', wanted = ''] = /^(!?)([^]*)/.exec(pattern)!;
    const found = wholePattern(wanted, folder, context);
    if (found) return not + found;
    const message = `The pattern "${pattern}" of import.meta.glob must start with "./", "/" or an alias`;
    throw new UserError({ code: 'LOAD', message, line });
  });
  const options = {
    ...{ cwd: root, absolute: true, expandDirectories: false, dot: exhaustive, caseSensitiveMatch: caseSensitive },
    ignore: exhaustive ? [] : ['**/node_modules/**'],
  };
  // A file that is saved into one of these folders later must reload the game.
  for (const pattern of whole.filter((each) => !each.startsWith('!'))) {
    const parents = dirname(pattern);
    const fixed = (part: string): string => (isDynamicPattern(part) ? fixed(dirname(part)) : part);
    for (const parent of globSync([parents, fixed(parents)], { ...options, onlyDirectories: true }))
      context.mention(resolve(parent, ANY_NEW_FILE));
  }
  const fromImporter = base !== undefined || patterns.every((pattern) => /^[.!]/.test(pattern));
  return globSync(whole, options)
    .sort()
    .map((file) => resolve(file))
    .filter((file) => file !== importer && context.belongs(file))
    .map((file) => {
      const path = pathFrom(fromImporter ? folder : root, file);
      return { file, key: path.startsWith('../') ? path : `${fromImporter ? '.' : ''}/${path}` };
    });
}

/** A pattern may start at the importer's folder, at the root, at an alias or anywhere (`**`). */
function wholePattern(pattern: string, folder: string, context: GlobContext): string | undefined {
  if (pattern.startsWith('**')) return pattern;
  const { project, tsconfig } = context;
  const [, start = '', rest = ''] = /^((?:[^*?{[]*\/)?)(.*)$/.exec(pattern)!;
  let path = aliased(start, project);
  if (path === start && !/^[./]/.test(start)) {
    const found = getTsconfig(tsconfig ? dirname(tsconfig) : folder, tsconfig && relative(dirname(tsconfig), tsconfig));
    path = (found && createPathsMatcher(found)?.(`${start}_`)[0]?.slice(0, -1)) || '';
    if (!path) return undefined;
  } else if (path === start && start.startsWith('/')) path = join(project.root, start);
  return `${convertPathToPattern(resolve(folder, path))}/${rest}`;
}
