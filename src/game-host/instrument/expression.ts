import { parseExpression } from '@babel/parser';
import type { Node } from '@babel/types';
import { transform } from 'esbuild';
import type { ReadExpression } from '../../stepping/evaluate.ts';
import { formatValue } from '../../values/format.ts';
import { fail } from '../../values/user-error.ts';
import { Scope } from './scope.ts';
import { changedBy, codeIn, isInert, rootOf } from './syntax.ts';

const LONGEST = 2000;
const REFUSED: [RegExp, string][] = [
  [/^(For|ForIn|ForOf|While|DoWhile)Statement$/, 'has a loop. Use map, filter or reduce'],
  [/^(Await|Yield|Import)Expression$|^Import$/, 'cannot wait or import'],
  [/^MetaProperty$/, 'can read nothing of import.meta but import.meta.env'],
];

/**
 * Reads an expression in TypeScript or JavaScript, and refuses one that plainly changes something.
 * `define` has the code that the bundler puts in place of names such as `__VERSION__` and `import.meta.env`.
 */
export async function readExpression(text: string, define: Record<string, string>): Promise<ReadExpression> {
  const refuse = (why: string): never => fail('BAD_EXPRESSION', `The expression ${formatValue(text)} ${why}.`);
  if (text.length > LONGEST) refuse(`is longer than ${LONGEST} characters`);
  const names = new Set<string>();

  function visit(node: Node, outer: Scope): void {
    const dotted = dottedName(node);
    if (isInert(node) || (dotted && Object.hasOwn(define, dotted) && !outer.find(dotted.split('.')[0]!))) return;
    for (const [types, why] of REFUSED) if (types.test(node.type)) refuse(why);
    if ('async' in node && node.async) refuse('cannot wait or import');
    // Whether a method changes anything depends on what it is called on, which is found out as it runs.
    if (!('callee' in node) && changedBy(node).length > 0)
      refuse('assigns or deletes, but may only read. To compare, write ===');
    const scope = 'params' in node || node.type === 'BlockStatement' ? outer.child() : outer;
    if ('params' in node) for (const parameter of node.params) scope.declarePattern(parameter);
    if (node.type === 'BlockStatement') scope.declareBlock(node.body);
    const name = node.type === 'Identifier' || node.type === 'ThisExpression' ? rootOf(node)! : undefined;
    if (name && !scope.find(name)) names.add(name);
    for (const child of codeIn(node)) visit(child, scope);
  }

  const unreadable = (error: unknown): never =>
    refuse(
      `cannot be read: ${(error as Error).message.replace(/\.? \(\d+:(\d+)\)$/, (_, at) => `, at character ${+at + 1}`)}`,
    );
  let tree: Node;
  try {
    tree = parseExpression(text, { sourceType: 'module', plugins: ['typescript'], attachComment: false });
  } catch (error) {
    return unreadable(error);
  }
  visit(tree, new Scope([]));
  // `import.meta` makes the text a module, which cannot return and has no `this`.
  const { code } = await transform(`function __veraValue() { return (${text}\n) }`, { loader: 'ts', define }).catch(
    unreadable,
  );
  return { text, body: `${code} return __veraValue.call(this);`, names: [...names] };
}

/** As in `process.env.NODE_ENV`. Nothing for any other kind of expression. */
function dottedName(node: Node): string | undefined {
  if (node.type === 'Identifier') return node.name;
  if (node.type === 'MetaProperty') return `${node.meta.name}.${node.property.name}`;
  if (node.type !== 'MemberExpression' && node.type !== 'OptionalMemberExpression') return undefined;
  const { object, property, computed } = node;
  const key = property.type === 'StringLiteral' ? property.value : !computed && dottedName(property);
  const start = key && dottedName(object);
  return start ? `${start}.${key}` : undefined;
}
