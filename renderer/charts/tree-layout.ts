import { hierarchy, type HierarchyNode } from 'd3-hierarchy';
import { linkHorizontal } from 'd3-shape';
import type { TreeNode } from './tree-model.ts';

export interface Box {
  node: TreeNode;
  x: number;
  y: number;
  width: number;
  height: number;
  parent: Box | undefined;
}

const [MARGIN, ROW_GAP, COLUMN_GAP, INDENT] = [14, 7, 26, 20];
const [ONE_LINE, LINE, PILL, WIDEST] = [26, 16, 22, 236];
// Average advances of the two fonts, in pixels.
const [TITLE_CHAR, MONO_CHAR, PADDING] = [7.3, 6.9, 22];

const isPill = ({ kind }: TreeNode): boolean => kind === 'rule' || kind === 'reaction';

function sizeOf(node: TreeNode): { width: number; height: number } {
  const labelled =
    node.title.length + (node.kind === 'reaction' ? 2 : node.kind === 'follow-up' ? 9 : node.kind === 'rule' ? 4 : 0);
  const title = (labelled + (node.failed ? 2 : 0) + (node.guessed ? 2 : 0)) * TITLE_CHAR;
  if (isPill(node)) return { width: Math.min(WIDEST, Math.ceil(title * 0.92 + PADDING)), height: PILL };
  const payload = node.payload.length * MONO_CHAR;
  const width = Math.ceil(Math.max(90, Math.min(title + PADDING, 1.5 * WIDEST), Math.min(WIDEST, payload + PADDING)));
  return { width, height: ONE_LINE + LINE * Math.min(3, Math.ceil(payload / (width - PADDING))) };
}

/**
 * Places a tree within `room` pixels of width. A node's children stand to its right where all that hangs from them can
 * still fit, and otherwise beneath it, indented. Nothing stands left of its parent, so no link crosses a box.
 */
export function layOutTree(root: TreeNode, childrenOf: (node: TreeNode) => TreeNode[], room: number): Box[] {
  type Branch = HierarchyNode<TreeNode>;
  const tree = hierarchy(root, childrenOf);
  const sizes = new Map<Branch, { width: number; height: number; below: number }>();
  // `below` is the least width that the node's children need, with all their descendants indented.
  tree.eachAfter((branch) => {
    let below = 0;
    for (const child of branch.children ?? []) {
      const size = sizes.get(child)!;
      below = Math.max(below, size.width, size.below && size.below + INDENT);
    }
    sizes.set(branch, { ...sizeOf(branch.data), below });
  });

  const boxes: Box[] = [];
  /** Returns the first free y. `rise` is how far up the children may start: beside the command, for its rule. */
  function place(branch: Branch, x: number, y: number, parent: Box | undefined, rise?: Box): number {
    const { width, height, below } = sizes.get(branch)!;
    const { data: node, children = [] } = branch;
    const right = Math.max(x + width, rise ? rise.x + rise.width : 0) + COLUMN_GAP;
    const beside = children.length > 0 && node.kind !== 'command' && right + below <= room - MARGIN;
    // A pill is centred on the first box that it points to.
    const drop = beside && isPill(node) && !rise ? (sizes.get(children[0]!)!.height - height) / 2 : 0;
    const box = { node, x, y: y + Math.max(0, drop), width, height, parent };
    boxes.push(box);
    const bottom = box.y + height + ROW_GAP;
    let next = beside ? (rise?.y ?? y) : bottom;
    for (const child of children) {
      const underCommand = node.kind === 'command' && child === children[0] && child.data.kind === 'rule';
      next = place(
        child,
        beside ? right : x + INDENT,
        next + (underCommand ? 6 : 0),
        box,
        underCommand ? box : undefined,
      );
    }
    return Math.max(bottom, next);
  }
  place(tree, MARGIN, 4, undefined);
  return boxes;
}

const curve = linkHorizontal();

/** The SVG path from a box's parent to the box. */
export function linkPath({ x, y, height, parent }: Box): string {
  const from = parent!;
  const target: [number, number] = [x, y + height / 2];
  const right = from.x + from.width;
  if (x < right) return `M${from.x + INDENT / 2},${from.y + from.height}V${target[1] - 5}q0,5 5,5H${x}`;
  const source: [number, number] = [right, from.y + from.height / 2];
  // A far child is reached down a trunk: a curve that long would brush every box on the way.
  if (target[1] - source[1] < 70) return curve({ source, target })!;
  const trunk = x - COLUMN_GAP / 2;
  return `M${source}H${trunk - 6}q6,0 6,6V${target[1] - 6}q0,6 6,6H${x}`;
}
