import type { Node } from '@babel/types';
import type { CodeMap, Site } from '../../stepping/code-map.ts';
import type { Binding, Scope } from './scope.ts';

/** The names that hooks use. `HOOKS` is a `Hooks`, and `FRAME` is a `LiveFrame` or 0: see stepping/hooks.ts. */
export const HOOKS = '__veraHooks';
export const FRAME = '__veraFrame';
export const COUNTS = '__veraCounts';
export const VALUE = '__veraValue';
export const TOP_LEVEL = '__veraTopLevel';
export const ON_THROW = `catch(${VALUE}){${FRAME}&&${FRAME}.threw(${VALUE});throw ${VALUE}}`;

export const gettersOf = (bindings: Binding[]): string => `[${bindings.map(({ name }) => `()=>${name}`).join()}]`;

/** Adds hooks to one file's text. It only inserts, and never a line break, so every line keeps its number. */
export class HookWriter {
  private readonly map: CodeMap;
  /** Those at one offset are applied in the order given, so an opening goes in before its contents, and a closing after. */
  private readonly insertions: { at: number; text: string }[] = [];
  private readonly linesWithSites = new Set<number>();

  constructor(map: CodeMap) {
    this.map = map;
  }

  /** The text can be filled in later. */
  insert(at: number, text: string): { text: string } {
    this.insertions.push({ at, text });
    return this.insertions.at(-1)!;
  }

  around(node: Node, before: string, after: string, visit: () => void): void {
    this.insert(node.start!, before);
    visit();
    this.insert(node.end!, after);
  }

  /** Calls a method of the frame once an expression has its value, which `call` may name as `VALUE`. */
  after(node: Node, call: string, visit: () => void): void {
    // Without the comma, a function with no name would be named after the variable.
    this.around(node, `(${VALUE}=(0,`, `),${FRAME}&&${FRAME}.${call},${VALUE})`, visit);
  }

  /** Adds a site that covers `node`, and gives its hook as an expression. That is to be inserted at the offset `at`. */
  site(wanted: Site['kind'], node: Node, scope: Scope, at = node.start!, loop?: number): string {
    const { start, end } = node.loc!;
    const kind = wanted === 'arm' && this.linesWithSites.has(start.line) ? 'part' : wanted;
    const all = kind === 'part' ? [] : scope.locals().filter(({ name }) => name !== 'this');
    const isReady = ({ from, until }: Binding): boolean => from <= at && at < until;
    const locals = all.filter(isReady);
    const id = this.map.sites.length;
    this.linesWithSites.add(start.line);
    this.map.sites.push({
      ...{ kind, fn: scope.owner, line: start.line, column: start.column, endLine: end.line, endColumn: end.column },
      locals: locals.map((each) => each.id),
      pending: all.filter((each) => !isReady(each)).map(({ name }) => name),
      ...(loop !== undefined && { loop }),
      ...(node.type === 'ThrowStatement' && { throws: true as const }),
    });
    const count = `${COUNTS}[${id}]++`;
    return kind === 'part' ? count : `${count},${FRAME}&&${FRAME}.at(${id},[${locals.map(({ name }) => name).join()}])`;
  }

  /** A call of the frame's method `set` or `changed`. */
  report(method: 'set' | 'changed', bindings: Binding[]): string {
    return `${method}([${bindings.map(({ id }) => id).join()}],[${bindings.map(({ name }) => name).join()}])`;
  }

  apply(source: string): string {
    let done = 0;
    const parts = this.insertions
      .sort((a, b) => a.at - b.at)
      .map(({ at, text }) => source.slice(done, (done = at)) + text);
    return parts.join('') + source.slice(done);
  }
}
