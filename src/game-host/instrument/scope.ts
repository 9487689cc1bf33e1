import type { Node } from '@babel/types';
import type { CodeMap } from '../../stepping/code-map.ts';
import { codeIn, fieldOf, isInert, targetsOf } from './syntax.ts';

/** A declared name. It can be read without an error between the offsets `from` and `until`. */
export interface Binding {
  /** Its index in `CodeMap.variables`. */
  id: number;
  name: string;
  /** The function that declares it, or -1. */
  owner: number;
  from: number;
  until: number;
  /** It may be only a type, as an import can be, until code is seen to use it. */
  doubtful: boolean;
}

/** The names that one block, function or file declares. */
export class Scope {
  readonly parent: Scope | undefined;
  /** The function that it is part of, or -1. */
  readonly owner: number;
  readonly bindings = new Map<string, Binding>();
  private readonly variables: CodeMap['variables'];

  constructor(variables: CodeMap['variables'], parent?: Scope, owner = parent?.owner ?? -1) {
    this.variables = variables;
    this.parent = parent;
    this.owner = owner;
  }

  child(owner?: number): Scope {
    return new Scope(this.variables, this, owner);
  }

  find(name: string): Binding | undefined {
    return this.bindings.get(name) ?? this.parent?.find(name);
  }

  /** Every binding that is not hidden by another, innermost first. */
  visible(): Binding[] {
    const outer = this.parent?.visible().filter(({ name }) => !this.bindings.has(name)) ?? [];
    return [...this.bindings.values(), ...outer];
  }

  /** The same, within this function. */
  locals(): Binding[] {
    const outer = this.parent?.owner === this.owner ? this.parent.locals() : [];
    return [...this.bindings.values(), ...outer.filter(({ name }) => !this.bindings.has(name))];
  }

  declare(name: string, from = 0, until = Infinity, field?: string | true, doubtful = false): void {
    if (this.bindings.get(name)?.doubtful === false) return;
    const id = this.variables.push(field === undefined ? { name } : { name, field }) - 1;
    this.bindings.set(name, { id, name, owner: this.owner, from, until, doubtful });
  }

  declarePattern(pattern: Node, from?: number, until?: number, source?: Node | null): void {
    for (const { node, field } of targetsOf(pattern, source ? fieldOf(source) : undefined))
      if (node.type === 'Identifier') this.declare(node.name, from, until, field);
  }

  /** Declares what the statements of a block do, apart from `var`. */
  declareBlock(statements: readonly Node[], until?: number): void {
    for (const statement of statements) {
      const node = ('declaration' in statement && statement.declaration) || statement;
      if (node.type === 'TSEnumDeclaration' && !node.declare) this.declare(node.id.name, node.end!, until);
      else if (isInert(node)) continue;
      else if (node.type === 'VariableDeclaration' && node.kind !== 'var')
        for (const { id, end, init } of node.declarations) this.declarePattern(id, end!, until, init);
      // esbuild turns a function into a `let` at the start of its block or case.
      else if (node.type === 'FunctionDeclaration' && node.id)
        this.declare(node.id.name, until && statements[0]!.start!, until);
      else if (node.type === 'ClassDeclaration' && node.id) this.declare(node.id.name, node.end!, until);
      else if (node.type === 'ImportDeclaration')
        for (const { local } of node.specifiers) this.declare(local.name, 0, until, undefined, true);
      else if (node.type === 'TSModuleDeclaration' && node.id.type === 'Identifier')
        this.declare(node.id.name, 0, until, undefined, true);
    }
  }

  /** Declares each `var` in a function's body, however deep in its blocks. */
  declareVars(node: Node): void {
    if (isInert(node) || /Expression$|Function|Class|TSModule/.test(node.type)) return;
    if (node.type !== 'VariableDeclaration') for (const child of codeIn(node)) this.declareVars(child);
    else if (node.kind === 'var') for (const { id, end } of node.declarations) this.declarePattern(id, end!);
  }
}

/** Whether one of the `functions` that a body declares has the name of another, or of a `var`. */
export function declaresTwice(functions: string[], body: Node): boolean {
  if (functions.length === 0) return false;
  const vars = new Scope([]);
  vars.declareVars(body);
  return new Set(functions).size < functions.length || functions.some((name) => vars.bindings.has(name));
}
