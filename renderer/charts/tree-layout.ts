import { hierarchy, type HierarchyNode } from 'd3-hierarchy';
import { linkHorizontal } from 'd3-shape';
import { textWidth } from './text-width.ts';
import { labelOf, type TreeNode } from './tree-model.ts';

export interface PlacedBox {
  node: TreeNode;
  x: number;
  y: number;
  width: number;
  height: number;
  parent: PlacedBox | undefined;
  /** Its payload stands beside its title. */
  inline: boolean;
  /** How many lines its payload has beneath the title. */
  lines?: number;
}

const [MARGIN, ROW_GAP, COLUMN_GAP, INDENT] = [14, 7, 24, 20];
const [ONE_LINE, LINE, PILL, WIDEST] = [26, 16, 22, 236];
const [PADDING, INLINE_GAP] = [22, 7];
const titleWidth = textWidth('600 12.5px "Inter Variable", system-ui, sans-serif');
const payloadWidth = textWidth('11.5px "JetBrains Mono Variable", monospace');

const isPill = ({ kind }: TreeNode): boolean => kind === 'rule' || kind === 'reaction';

/** A box is one line if that is no wider than `longest`. */
function sizeOf(node: TreeNode, longest: number): Pick<PlacedBox, 'width' | 'height' | 'inline' | 'lines'> {
  const title = titleWidth(labelOf(node).join('')) + PADDING;
  if (isPill(node)) return { width: Math.min(WIDEST, title - 4), height: PILL, inline: false };
  const payload = payloadWidth(node.payload);
  const line = title + (payload && payload + INLINE_GAP);
  if (line < longest) return { width: line, height: ONE_LINE - 2, inline: true };
  const width = Math.max(90, Math.min(title, 1.5 * WIDEST), Math.min(WIDEST, payload + PADDING));
  const filled = payload / (width - PADDING);
  // Lines break between words, which leaves a part of each unused.
  const lines = Math.min(3, Math.ceil(filled > 1.001 ? 1.25 * filled : Math.min(1, filled)));
  return { width, height: ONE_LINE + LINE * lines, inline: false, lines };
}

type LayoutNode = HierarchyNode<TreeNode>;

/** The better way to place a node's children, and how tall that makes it. Overflowing the pane counts as height. */
interface Arrangement {
  beside: boolean;
  cost: number;
}

// Widths are rounded down to this, which bounds the choices that are weighed for each node.
const GRAIN = 10;
const OVERFLOW_COST = 20;

/**
 * Places a tree within `room` pixels of width, as low as it can be made. Each node's children stand either to its
 * right or beneath it, indented. Nothing stands left of its parent, so no link crosses a box.
 */
export function layOutTree(
  root: TreeNode,
  childrenOf: (node: TreeNode) => TreeNode[],
  room: number,
  dense: boolean,
): PlacedBox[] {
  const gap = dense ? ROW_GAP - 2 : ROW_GAP;
  // In a narrow pane few boxes stand side by side, so one may take most of the width.
  const longest = Math.max(room / 2, Math.min(0.75 * room, 280));
  const tree = hierarchy(root, childrenOf);
  const known = new Map(
    tree
      .descendants()
      .map((branch) => [branch, { ...sizeOf(branch.data, dense ? longest : 0), choices: [] as Arrangement[] }]),
  );
  /** The step's rule hangs under its command, and its children may start level with that command. */
  const underCommand = ({ data, parent }: LayoutNode): boolean =>
    data.kind === 'rule' && parent?.children![0]!.data === data;
  const reachOf = (branch: LayoutNode): number =>
    COLUMN_GAP + Math.max(known.get(branch)!.width, underCommand(branch) ? known.get(tree)!.width - INDENT : 0);

  function choose(branch: LayoutNode, space: number): Arrangement {
    const { width, height, choices } = known.get(branch)!;
    const grains = Math.max(0, Math.floor(space / GRAIN));
    if (choices[grains]) return choices[grains];
    const left = grains * GRAIN;
    const children = (step: number): number =>
      (branch.children ?? []).reduce((sum, child) => sum + choose(child, left - step).cost, 0);
    const own = height + gap;
    const lift = underCommand(branch) ? known.get(tree)!.height : 0;
    const [right, beneath] = [Math.max(own, children(reachOf(branch)) - lift), own + children(INDENT)];
    const beside = branch !== tree && right <= beneath;
    return (choices[grains] = { beside, cost: (beside ? right : beneath) + OVERFLOW_COST * Math.max(0, width - left) });
  }

  const boxes: PlacedBox[] = [];
  /** Returns the first free y. */
  function place(branch: LayoutNode, x: number, y: number, parent: PlacedBox | undefined): number {
    const { width, height, inline, lines } = known.get(branch)!;
    const { data: node, children = [] } = branch;
    const beside = children.length > 0 && choose(branch, room - MARGIN - x).beside;
    // A pill is centred on the first box that it points to.
    const drop = underCommand(branch) ? 6 : beside && isPill(node) ? (known.get(children[0]!)!.height - height) / 2 : 0;
    const box = { node, x, y: y + drop, width, height, parent, inline, lines };
    boxes.push(box);
    const bottom = box.y + height + gap;
    let next = !beside ? bottom : underCommand(branch) ? parent!.y : y;
    for (const child of children) next = place(child, x + (beside ? reachOf(branch) : INDENT), next, box);
    return Math.max(bottom, next);
  }
  place(tree, MARGIN, 4, undefined);
  return boxes;
}

const curve = linkHorizontal();

/** The SVG path from a box's parent to the box. */
export function linkPath({ x, y, height, parent }: PlacedBox): string {
  const from = parent!;
  const target: [number, number] = [x, y + height / 2];
  const right = from.x + from.width;
  if (x < right) return `M${from.x + INDENT / 2},${from.y + from.height}V${target[1] - 5}q0,5 5,5H${x}`;
  const source: [number, number] = [x - COLUMN_GAP, from.y + from.height / 2];
  const lead = `M${right},${source[1]}H${source[0]}`;
  // A far child is reached down a trunk: a curve that long would brush every box on the way.
  if (target[1] - source[1] < 30) return lead + curve({ source, target })!;
  const trunk = x - COLUMN_GAP / 2;
  return `${lead}H${trunk - 6}q6,0 6,6V${target[1] - 6}q0,6 6,6H${x}`;
}
