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
  [/^(Await|Yield|Import)Expression$|^Import$|^MetaProperty$/, 'cannot wait or import'],
];

/** Reads an expression in TypeScript or JavaScript, and refuses one that plainly changes something. */
export async function readExpression(text: string): Promise<ReadExpression> {
  const refuse = (why: string): never => fail('BAD_EXPRESSION', `The expression ${formatValue(text)} ${why}.`);
  if (text.length > LONGEST) refuse(`is longer than ${LONGEST} characters`);
  const names = new Set<string>();

  function visit(node: Node, outer: Scope): void {
    if (isInert(node)) return;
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
    tree = parseExpression(text, { plugins: ['typescript'], attachComment: false });
  } catch (error) {
    return unreadable(error);
  }
  visit(tree, new Scope([]));
  const { code } = await transform(`return (${text}\n)`, { loader: 'ts' }).catch(unreadable);
  return { text, body: code, names: [...names] };
}
