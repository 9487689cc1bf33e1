import type { Function as FunctionNode, Loop, Node, Program } from '@babel/types';
import type { CodeMap, MappedFunction } from '../../stepping/code-map.ts';
import { COUNTS, FRAME, gettersOf, HOOKS, HookWriter, ON_THROW, TOP_LEVEL, VALUE } from './hook-writer.ts';
import { declaresTwice, Scope, type Binding } from './scope.ts';
import {
  bare,
  changedBy,
  codeIn,
  functionName,
  functionsDeclaredIn,
  isInert,
  keyName,
  rootOf,
  targetsOf,
} from './syntax.ts';

const NO_STOP = /^(Block|Empty|Try)Statement$|^FunctionDeclaration$/;

/** Goes through one file's syntax tree, keeping track of scopes, and tells a `HookWriter` where each hook goes. */
export class Walker {
  readonly writer: HookWriter;
  private readonly map: CodeMap;
  /** The file has no `import` or `export`, so esbuild does not take it to be strict. */
  private readonly isScript: boolean;
  private readonly top: Scope;
  private readonly above: Node[] = [];
  private scope: Scope;
  /** The function whose body this is. Top-level code, parameters and the fields of classes have no frame to tell. */
  private fn: MappedFunction | undefined;

  constructor(map: CodeMap, isScript: boolean) {
    this.map = map;
    this.isScript = isScript;
    this.writer = new HookWriter(map);
    this.scope = this.top = new Scope(map.variables);
  }

  /** Gives the top-level variables. */
  program(node: Program): Binding[] {
    this.top.declareVars(node);
    this.above.push(node);
    this.statements(node.body);
    return this.top.visible().filter(({ doubtful }) => !doubtful);
  }

  private visit(node: Node | null | undefined): void {
    if (!node || isInert(node) || /^(Import|ExportAll)Declaration$|^ExportSpecifier$/.test(node.type)) return;
    if ('params' in node && 'body' in node) return this.function(node as FunctionNode);
    this.above.push(node);
    if (!this.visitScope(node) && !(this.fn && this.visitWithHooks(node))) this.children(node);
    this.above.pop();
  }

  private children(node: Node): void {
    for (const child of codeIn(node)) this.visit(child);
  }

  private within(scope: Scope, fn: MappedFunction | undefined, visit: () => void): void {
    const outer = [this.scope, this.fn] as const;
    [this.scope, this.fn] = [scope, fn];
    visit();
    [this.scope, this.fn] = outer;
  }

  /** Visits a node that declares or uses names. False for any other. */
  private visitScope(node: Node): boolean {
    const block = (visit: () => void): true => (this.within(this.scope.child(), this.fn, visit), true);
    switch (node.type) {
      case 'Identifier':
      case 'ThisExpression': {
        const binding = this.scope.find(rootOf(node)!);
        if (binding) binding.doubtful = false;
        const isOuter = binding && (binding.owner !== this.scope.owner || binding.name === 'this');
        if (isOuter && !this.fn?.uses.includes(binding.id)) this.fn?.uses.push(binding.id);
        const parent = this.above.at(-2)!;
        if (isOuter && 'callee' in parent && parent.callee === node) this.fn?.calls.push(binding.name);
        return true;
      }
      case 'TSModuleDeclaration':
        return (this.visit(node.body), true);
      case 'ClassBody':
        return (this.within(this.scope, undefined, () => this.children(node)), true);
      case 'BlockStatement':
      case 'StaticBlock':
      case 'TSModuleBlock':
        return block(() => this.statements(node.body));
      case 'CatchClause':
        return block(() => {
          if (node.param) this.scope.declarePattern(node.param, node.param.end!);
          this.children(node);
        });
      case 'SwitchStatement':
        this.visit(node.discriminant);
        return block(() => {
          // A later case can be jumped to, past the declarations of an earlier one.
          for (const { consequent, end } of node.cases) this.scope.declareBlock(consequent, end!);
          for (const { test, consequent } of node.cases) {
            this.visit(test);
            for (const statement of consequent) this.statement(statement);
          }
        });
      case 'ForStatement':
      case 'ForInStatement':
      case 'ForOfStatement':
      case 'WhileStatement':
      case 'DoWhileStatement':
        return block(() => this.loop(node));
      default:
        return false;
    }
  }

  /** Visits a node that needs a hook of its own. False for any other. */
  private visitWithHooks(node: Node): boolean {
    const { writer } = this;
    const changed = changedBy(node);
    for (const target of changed) this.noteChange(target);
    switch (node.type) {
      case 'IfStatement':
        this.visit(node.test);
        for (const arm of [node.consequent, node.alternate]) if (arm) this.body(arm);
        return true;
      case 'ConditionalExpression':
        this.visit(node.test);
        return (this.arm(node.consequent), this.arm(node.alternate), true);
      case 'LogicalExpression':
        return (this.visit(node.left), this.arm(node.right), true);
      case 'TryStatement':
        // An error is told before any `catch` or `finally` of the game's moves the frame on to another line.
        writer.around(node.block, '{try', `${ON_THROW}}`, () => this.visit(node.block));
        return (this.visit(node.handler), this.visit(node.finalizer), true);
      case 'ReturnStatement':
      case 'YieldExpression':
      case 'AwaitExpression': {
        const call = node.type === 'ReturnStatement' ? `returned(${VALUE})` : 'leave()';
        if (node.argument) writer.after(node.argument, call, () => this.visit(node.argument));
        else if (node.type === 'YieldExpression') writer.insert(node.end!, ` void(${FRAME}&&${FRAME}.leave())`);
        return true;
      }
      case 'ObjectExpression':
        if (!node.properties.some((each) => each.type === 'SpreadElement' || keyName(each.key) === 'type'))
          return false;
        return (writer.after(node, `made(${VALUE},${node.loc!.start.line})`, () => this.children(node)), true);
      case 'AssignmentExpression':
      case 'UpdateExpression': {
        const assigned = this.bindingsOf(changed);
        if (assigned.length > 0) writer.after(node, writer.report('set', assigned), () => this.children(node));
        return assigned.length > 0;
      }
      default:
        return false;
    }
  }

  private function(node: FunctionNode): void {
    const { writer, map } = this;
    const { body, loc } = node;
    if ('computed' in node && node.computed) this.visit(node.key);
    const inner = functionsDeclaredIn(body);
    // The hooks put the body in a `try`, and a block may not declare a name twice. So such a function is stepped over.
    const hasHooks = !declaresTwice(inner, body);
    const id = map.functions.length;
    const scope = this.scope.child(hasHooks ? id : undefined);
    if (node.type !== 'ArrowFunctionExpression') scope.declare('this');
    for (const parameter of node.params) scope.declarePattern(parameter);
    scope.declareVars(body);
    this.above.push(node);
    if (!hasHooks) {
      this.within(scope, undefined, () => [...node.params, body].forEach((part) => this.visit(part)));
      return void this.above.pop();
    }
    const fn: MappedFunction = {
      ...{ name: functionName(node, this.above.slice(0, -1)), file: map.files.length - 1, line: loc!.start.line },
      ...{ endLine: loc!.end.line, entry: 0, end: 0, outer: [], uses: [], calls: [], changes: [] },
      ...(('key' in node || 'key' in this.above.at(-2)!) && { isMember: true }),
    };
    map.functions.push(fn);
    this.within(scope, undefined, () => node.params.forEach((parameter) => this.visit(parameter)));

    const isOuter = (each: Binding): boolean =>
      !each.doubtful && this.top.bindings.get(each.name) !== each && (each.owner !== id || each.name === 'this');
    const outer = scope.visible().filter(isOuter);
    fn.outer = outer.map((each) => each.id);
    fn.entry = map.sites.length;
    const enter = `${HOOKS}.watched[${id}]&&${HOOKS}.enter(${TOP_LEVEL},()=>${gettersOf(outer)})`;
    const entry = writer.site('entry', node, scope, body.start!);
    // Outside strict code, esbuild renames a function that is declared in a block.
    const names = this.isScript ? inner.map((name) => `${HOOKS}.rename(${name},"${name}");`).join('') : '';
    const opening = `let ${VALUE};const ${COUNTS}=${HOOKS}.counts,${FRAME}=${enter};try{${names}${entry};`;
    const closing = `}${ON_THROW}finally{${FRAME}&&${FRAME}.leave()}`;
    this.within(scope.child(), fn, () => {
      if (body.type === 'BlockStatement') {
        writer.insert(body.start! + 1, opening);
        this.statements(body.body);
        writer.insert(body.end! - 1, closing);
      } else {
        const before = `{${opening}${writer.site('statement', body, scope)};return`;
        writer.around(body, before, `${closing}}`, () =>
          writer.after(body, `returned(${VALUE})`, () => this.visit(body)),
        );
      }
    });
    fn.end = map.sites.length;
    this.above.pop();
  }

  private statements(list: Node[]): void {
    this.scope.declareBlock(list);
    for (const statement of list) this.statement(statement);
  }

  private statement(node: Node): void {
    const { writer } = this;
    if (!this.fn || isInert(node) || NO_STOP.test(node.type)) return this.visit(node);
    writer.insert(node.start!, `;${writer.site('statement', node, this.scope)};`);
    this.visit(node);
    const changed = node.type === 'ExpressionStatement' ? changedBy(bare(node.expression)) : [];
    const roots = changed.flatMap((each) => (each.type !== 'Identifier' && this.scope.find(rootOf(each) ?? '')) || []);
    const declared = this.declaredBy(node);
    if (roots.length > 0) writer.insert(node.end!, `;${FRAME}&&${FRAME}.${writer.report('changed', roots)};`);
    if (declared.length > 0) writer.insert(node.end!, `;${FRAME}&&${FRAME}.${writer.report('set', declared)};`);
  }

  /** The body of an `if` or a loop, which may have no braces of its own. */
  private body(node: Node, first = ''): void {
    this.writer.around(node, `{${first}`, '}', () => this.statement(node));
  }

  private arm(node: Node): void {
    this.writer.around(node, `(${this.writer.site('arm', node, this.scope)},`, ')', () => this.visit(node));
  }

  private loop(node: Loop): void {
    const { writer, scope } = this;
    const head = 'left' in node ? node.left : 'init' in node ? node.init : undefined;
    if (head?.type === 'VariableDeclaration' && head.kind !== 'var') {
      for (const { id, end, init } of head.declarations)
        scope.declarePattern(id, 'left' in node ? node.body.start! : end!, undefined, init);
    }
    if (!this.fn) return this.children(node);
    const loop = this.map.sites.length - 1;
    const set = (bindings: Binding[]): string => `${FRAME}&&${FRAME}.${writer.report('set', bindings)}`;
    const again = (part: Node, line: Node): void =>
      writer.around(part, `(${writer.site('again', line, scope, part.start!)},`, ')', () => this.visit(part));
    const pass = (then = ''): void =>
      this.body(node.body, `${writer.site('pass', node, scope, node.body.start!, loop)};${then};`);

    this.visit(head);
    if ('left' in node) {
      this.visit(node.right);
      const pattern = node.left.type === 'VariableDeclaration' ? node.left.declarations[0]!.id : node.left;
      const variables = this.bindingsOf(targetsOf(pattern).map((target) => target.node));
      // Such a loop has no expression that runs between its passes, so the end of each is told.
      return writer.around(node.body, '{try', `finally{${FRAME}&&${FRAME}.passEnded()}}`, () => pass(set(variables)));
    }
    if (node.type === 'DoWhileStatement') return (pass(), again(node.test, node.test));
    if (head?.type === 'VariableDeclaration')
      writer.insert(head.end!, `,${VALUE}${loop}=${set(this.declaredBy(head))}`);
    if (node.type === 'ForStatement' && node.update) {
      this.visit(node.test);
      again(node.update, node);
    } else if (node.test) again(node.test, node);
    pass();
  }

  private declaredBy(node: Node): Binding[] {
    if (node.type !== 'VariableDeclaration') return [];
    // `var x` sets nothing, and `let x` sets it to undefined.
    const setting = node.declarations.filter(({ init }) => init || node.kind !== 'var');
    return this.bindingsOf(setting.flatMap(({ id }) => targetsOf(id).map((target) => target.node)));
  }

  private bindingsOf(targets: Node[]): Binding[] {
    return targets.flatMap((target) => (target.type === 'Identifier' && this.scope.find(target.name)) || []);
  }

  private noteChange(target: Node): void {
    const name = rootOf(target);
    if (target.type !== 'Identifier') this.fn!.writesObjects = true;
    const owner = name === undefined ? this.scope.owner : (this.scope.find(name)?.owner ?? -1);
    if (owner !== this.scope.owner) this.fn!.changes.push({ name: name!, owner });
  }
}
