// Small questions about Babel's syntax tree.
import type { Node } from '@babel/types';
import { isObject } from '../../values/kind.ts';
import { CHANGING_METHODS } from '../../stepping/read-only.ts';

const NOT_CODE = /^(loc|extra|label|implements|returnType|(superT|t)ype(Annotation|Parameters|Arguments))$/;
const WRAPPERS = /^(Parenthesized|TSAs|TSSatisfies|TSNonNull|TSInstantiation)Expression$|^TSTypeAssertion$/;
const NEVER_RUNS = /^(TS(Interface|TypeAlias|Enum|ImportEquals)Declaration|TSDeclare\w+|TSIndexSignature)$/;

/** Whether a node is a type, or a declaration with no code to step through. */
export function isInert(node: Node): boolean {
  return NEVER_RUNS.test(node.type) || ('declare' in node && node.declare === true);
}

/** The nodes under this one that are code: no types, labels or names of fields. */
export function codeIn(node: Node): Node[] {
  const named = 'computed' in node && !node.computed;
  return Object.entries(node).flatMap(([key, value]) => {
    if (!isObject(value) || NOT_CODE.test(key) || (named && (key === 'key' || key === 'property'))) return [];
    return [value].flat().filter((child): child is Node => isObject(child) && 'type' in child);
  });
}

/** An expression without its brackets and type assertions. */
export function bare(node: Node): Node {
  return WRAPPERS.test(node.type) ? bare((node as { expression: Node }).expression) : node;
}

export function keyName(key: Node): string | undefined {
  if (key.type === 'PrivateName') return `#${key.id.name}`;
  if (key.type === 'Identifier') return key.name;
  return key.type === 'StringLiteral' || key.type === 'NumericLiteral' ? String(key.value) : undefined;
}

/** The field that an expression reads last: its name, or `true` if that is computed. */
export function fieldOf(expression: Node): string | true | undefined {
  const node = bare(expression);
  if (node.type !== 'MemberExpression' && node.type !== 'OptionalMemberExpression') return undefined;
  return node.computed || keyName(node.property);
}

/** What a pattern assigns to, each with the field that it is taken from. A target is a name or a member. */
export function targetsOf(pattern: Node | null, field?: string | true): { node: Node; field?: string | true }[] {
  const node = pattern && bare(pattern);
  switch (node?.type) {
    case undefined:
      return [];
    case 'ObjectPattern':
      return node.properties.flatMap((each) =>
        each.type === 'RestElement'
          ? targetsOf(each)
          : targetsOf(each.value, each.computed ? undefined : keyName(each.key)),
      );
    case 'ArrayPattern':
      return node.elements.flatMap((each, index) => targetsOf(each, String(index)));
    case 'AssignmentPattern':
      return targetsOf(node.left, field);
    case 'RestElement':
      return targetsOf(node.argument);
    case 'TSParameterProperty':
      return targetsOf(node.parameter);
    default:
      return [field === undefined ? { node: node! } : { node: node!, field }];
  }
}

/** The name that a chain of members starts from: `foe` in `foe.wards[0].size`. */
export function rootOf(expression: Node): string | undefined {
  const node = bare(expression);
  if (node.type === 'MemberExpression' || node.type === 'OptionalMemberExpression') return rootOf(node.object);
  return node.type === 'ThisExpression' ? 'this' : node.type === 'Identifier' ? node.name : undefined;
}

/** What an expression assigns to, deletes, or calls a method such as `push` on. */
export function changedBy(node: Node): Node[] {
  switch (node.type) {
    case 'AssignmentExpression':
      return targetsOf(node.left).map((target) => target.node);
    case 'UpdateExpression':
      return [bare(node.argument)];
    case 'UnaryExpression':
      return node.operator === 'delete' ? [bare(node.argument)] : [];
    case 'CallExpression':
    case 'OptionalCallExpression': {
      const method = fieldOf(node.callee);
      if (method === 'assign' && rootOf(node.callee) === 'Object') return node.arguments.slice(0, 1);
      return CHANGING_METHODS.has(method as string) ? [node.callee] : [];
    }
    default:
      return [];
  }
}

/** A function's name as a reader of the source would give it. `above` ends with its parent. */
export function functionName(node: Node, above: readonly Node[]): string {
  const parents = above.filter((each) => !WRAPPERS.test(each.type));
  const parent = parents.at(-1)!;
  if ('id' in node && node.id) return keyName(node.id)!;
  const member = 'key' in node ? node : 'key' in parent ? parent : undefined;
  if (member) {
    const name = keyName(member.key as Node) ?? 'method';
    const owner = member.type.startsWith('Class') && parents.findLast((each) => 'superClass' in each);
    return owner && 'id' in owner && owner.id ? `${keyName(owner.id)}.${name}` : name;
  }
  if (parent.type === 'VariableDeclarator') return keyName(parent.id) ?? 'function';
  const nameOf = (named: Node): string | undefined => [fieldOf(named), keyName(bare(named))].find(isText);
  if (parent.type === 'AssignmentExpression') return nameOf(parent.left) ?? 'function';
  return 'callee' in parent ? `${nameOf(parent.callee) ?? ''} callback`.trimStart() : 'function';
}

const isText = (value: unknown): value is string => typeof value === 'string';

/** The names of the functions that a function's body declares, outside any inner block. */
export function functionsDeclaredIn(body: Node): string[] {
  if (body.type !== 'BlockStatement') return [];
  return body.body.flatMap((each) => (each.type === 'FunctionDeclaration' && each.id ? each.id.name : []));
}
