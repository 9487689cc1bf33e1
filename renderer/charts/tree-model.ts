import type { StepDetail } from '../../src/server/api.ts';
import { describeTarget } from '../../src/trace/describe.ts';
import { formatPayload, printable } from '../../src/values/format.ts';
import { sourceTree, type CauseLink, type SourceNode } from '../../src/trace/causes.ts';
import { count, figure } from '../state/words.ts';

/** One box of the source tree. `rule` is the step's own; a follow-up shows its command and its rule as one. */
export interface TreeNode extends CauseLink {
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

export const keyOf = ({ effect, call }: CauseLink): string =>
  effect === undefined ? `call ${call}` : `effect ${effect}`;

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
export function treeOf(detail: StepDetail, selectedCall?: number): TreeNode {
  const { command, edit, calls, rejected, error } = detail;
  const kindOfEdit = edit?.restore === undefined ? 'edit' : describeTarget(detail.restoredTo) || 'restore';
  const root: TreeNode = {
    key: 'step',
    kind: 'command',
    title: printable(command?.type ?? edit?.label ?? 'Effects'),
    payload: command
      ? formatPayload(command, PAYLOAD_ROOM)
      : edit
        ? `${kindOfEdit}, ${count(edit.changes, 'change')}`
        : '',
    failed: error !== undefined && error.call === undefined && error.effect === undefined,
    rejected: rejected !== undefined,
    children: [],
  };
  const wanted = ({ call }: CauseLink): boolean =>
    call === undefined ||
    calls[call]!.kind === 'rule' ||
    'presentation' in calls[call]! ||
    call === error?.call ||
    call === selectedCall;
  // A queue, not recursion: a chain of follow-ups can be as long as the work limit.
  const queue = [{ source: sourceTree(detail, wanted), node: root, holder: root, depth: 0 }];
  for (const { source, node, holder, depth } of queue) {
    for (const child of source.children) {
      const box = boxOf(detail, child);
      const isRule = box.kind === 'rule' || box.kind === 'follow-up';
      const tooDeep = isRule && depth >= DEEPEST_FOLLOW_UP;
      (tooDeep ? holder : node).children.push(box);
      queue.push({
        source: child,
        node: box,
        holder: isRule && !tooDeep ? box : holder,
        depth: depth + Number(isRule),
      });
    }
  }
  return root;
}

function boxOf({ calls, effects, error }: StepDetail, { effect, call }: SourceNode): TreeNode {
  const base = { key: keyOf({ effect, call }), children: [] };
  if (effect !== undefined) {
    const tagged = effects[effect]!.effect;
    const payload = formatPayload(tagged, PAYLOAD_ROOM);
    return {
      ...base,
      kind: 'effect',
      effect,
      title: printable(tagged.type),
      payload,
      failed: error?.effect === effect,
    };
  }
  const made = calls[call!]!;
  const box = { ...base, call, title: printable(made.name), payload: '', failed: error?.call === call };
  if (made.kind === 'reaction') return { ...box, kind: 'reaction', guessed: made.guessed === true };
  if (!made.command) return { ...box, kind: 'rule' };
  const rejected = made.rejected !== undefined;
  const payload = rejected ? `rejected: ${made.rejected}` : formatPayload(made.command, PAYLOAD_ROOM);
  return { ...box, kind: 'follow-up', payload, rejected };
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

/** A node's children, a long list cut to its first few and those in `kept`. `opened` has how many more to show. */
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
