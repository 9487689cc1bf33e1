import type { StepDetail } from '../../src/server/api.ts';
import { formatPayload, printable } from '../../src/values/format.ts';
import type { Link } from '../../src/trace/causes.ts';
import { count, figure } from '../state/words.ts';

/** One box of the source tree. `rule` is the step's own; a follow-up shows its command and its rule as one. */
export interface TreeNode extends Link {
  key: string;
  kind: 'command' | 'rule' | 'follow-up' | 'reaction' | 'effect' | 'more';
  title: string;
  payload: string;
  /** The step failed here. */
  failed?: boolean;
  rejected?: boolean;
  guessed?: boolean;
  children: TreeNode[];
}

const PAYLOAD_ROOM = 90;
const SHOWN_CHILDREN = 10;
// Follow-ups that nest deeper are listed beside the last one drawn, so that a long relay stays on the page.
const DEEPEST_FOLLOW_UP = 8;

export const keyOf = ({ effect, call }: Link): string => (effect === undefined ? `call ${call}` : `effect ${effect}`);

const PREFIXES: Partial<Record<TreeNode['kind'], string>> = {
  rule: 'rule ',
  'follow-up': 'then rule ',
  reaction: '↳ ',
};

/** A box's first line: what kind of thing it is, and its name. */
export function labelOf({ kind, title, failed, guessed }: TreeNode): [prefix: string, name: string] {
  return [(failed ? '✕ ' : '') + (PREFIXES[kind] ?? ''), guessed ? `${title} (guessed)` : title];
}

/** The whole tree of a step. Reactions that returned nothing are left out, unless selected or where the step failed. */
export function treeOf(
  { command, edit, calls, effects, rejected, error }: StepDetail,
  selectedCall?: number,
): TreeNode {
  const root: TreeNode = {
    key: 'step',
    kind: 'command',
    title: printable(command?.type ?? edit?.label ?? 'Effects'),
    payload: command ? formatPayload(command, PAYLOAD_ROOM) : edit ? `edit, ${count(edit.changes, 'change')}` : '',
    failed: error !== undefined && error.call === undefined && error.effect === undefined,
    rejected: rejected !== undefined,
    children: [],
  };
  const callNodes = calls.map((made, call): TreeNode => {
    const base = {
      key: keyOf({ call }),
      call,
      title: printable(made.name),
      failed: error?.call === call,
      children: [],
    };
    if (made.kind === 'reaction') return { ...base, kind: 'reaction', payload: '', guessed: made.guessed === true };
    if (!made.command) return { ...base, kind: 'rule', payload: '' };
    const payload =
      made.rejected === undefined ? formatPayload(made.command, PAYLOAD_ROOM) : `rejected: ${made.rejected}`;
    return { ...base, kind: 'follow-up', payload, rejected: made.rejected !== undefined };
  });
  const effectNodes = effects.map(({ effect: tagged, call }, effect): TreeNode => {
    const node: TreeNode = {
      key: keyOf({ effect }),
      kind: 'effect',
      effect,
      title: printable(tagged.type),
      payload: formatPayload(tagged, PAYLOAD_ROOM),
      failed: error?.effect === effect,
      children: [],
    };
    (callNodes[call ?? -1] ?? root).children.push(node);
    return node;
  });

  const nesting: { depth: number; holder: TreeNode }[] = [];
  calls.forEach((made, index) => {
    const node = callNodes[index]!;
    if (made.kind === 'reaction') {
      if (node.children.length > 0 || node.failed || index === selectedCall)
        (effectNodes[made.trigger ?? -1] ?? root).children.push(node);
      return;
    }
    const { depth, holder } = nesting[made.parent ?? -1] ?? { depth: 0, holder: root };
    holder.children.push(node);
    nesting[index] = { depth: depth + 1, holder: depth < DEEPEST_FOLLOW_UP ? node : holder };
  });
  return root;
}

/** The keys of a node and of all above it. */
export function lineageOf(root: TreeNode, wanted: (node: TreeNode) => boolean | undefined): Set<string> {
  const keys = new Set<string>();
  const visit = (node: TreeNode): boolean => {
    const found = node.children.filter(visit).length > 0 || Boolean(wanted(node));
    if (found) keys.add(node.key);
    return found;
  };
  visit(root);
  return keys;
}

/** A node's children, with a long list cut to its first few and those in `kept`. `opened` holds how many more to show. */
export function foldedChildren(node: TreeNode, kept: Set<string>, opened: ReadonlyMap<string, number>): TreeNode[] {
  const limit = SHOWN_CHILDREN + (opened.get(node.key) ?? 0);
  if (node.children.length <= limit + 2) return node.children;
  const shown = node.children.filter(({ key }, index) => index < limit || kept.has(key));
  const rest = node.children.filter(({ key }, index) => index >= limit && !kept.has(key));
  if (rest.length === 0) return shown;
  const payload = [...new Set(rest.map(({ title }) => title))].slice(0, 3).join(', ');
  return shown.toSpliced(limit, 0, {
    key: `more ${node.key}`,
    kind: 'more',
    title: `${figure(rest.length)} more…`,
    payload,
    children: [],
  });
}

/** How many generations of reactions the step reached. */
export function depthOf({ calls, effects }: StepDetail): number {
  const depths: number[] = [];
  let deepest = 0;
  for (const { call } of effects) {
    const source = calls[call ?? -1];
    const depth = source?.kind === 'reaction' ? (depths[source.trigger ?? -1] ?? 0) + 1 : 0;
    deepest = Math.max(deepest, depth);
    depths.push(depth);
  }
  return deepest;
}
