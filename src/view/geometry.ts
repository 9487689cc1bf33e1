import type { Shape, ShapesView } from '../core/view.ts';

export type Box = NonNullable<ShapesView['bounds']>;

/** Text is drawn in a fixed-width font, whose characters are this wide for their height. */
const CHARACTER_WIDTH = 0.6;

export function boxOf(shape: Shape): Box {
  switch (shape.kind) {
    case 'rect':
      return shape;
    case 'circle':
      return centred(shape, 2 * shape.radius, 2 * shape.radius);
    case 'text':
      return centred(shape, shape.text.length * shape.size * CHARACTER_WIDTH, shape.size);
    default:
      return around(shape.points.map(({ x, y }) => ({ x, y, width: 0, height: 0 })));
  }
}

/** The area of a view that is fitted to the pane. */
export function boundsOf({ bounds, shapes }: ShapesView): Box {
  const withStroke = (shape: Shape): Box => {
    const { x, y, width, height } = boxOf(shape);
    const { strokeWidth: stroke = 0 } = shape;
    return { x: x - stroke / 2, y: y - stroke / 2, width: width + stroke, height: height + stroke };
  };
  return bounds ?? around(shapes.map(withStroke));
}

/** A shape's outline as SVG path data. That of a text is its box. */
export function outlineOf(shape: Shape): string {
  if ('points' in shape)
    return `M${shape.points.map(({ x, y }) => `${x} ${y}`).join('L')}${shape.kind === 'line' ? '' : 'Z'}`;
  const { x, y, width, height } = boxOf(shape);
  if (shape.kind !== 'circle') return `M${x} ${y}h${width}v${height}h${-width}Z`;
  const halfTurn = `a${shape.radius} ${shape.radius} 0 0 0`;
  return `M${x} ${shape.y}${halfTurn} ${width} 0${halfTurn} ${-width} 0Z`;
}

function centred({ x, y }: { x: number; y: number }, width: number, height: number): Box {
  return { x: x - width / 2, y: y - height / 2, width, height };
}

function around(boxes: readonly Box[]): Box {
  if (boxes.length === 0) return { x: 0, y: 0, width: 0, height: 0 };
  let [left, top, right, bottom] = [Infinity, Infinity, -Infinity, -Infinity];
  for (const { x, y, width, height } of boxes) {
    [left, top] = [Math.min(left, x), Math.min(top, y)];
    [right, bottom] = [Math.max(right, x + width), Math.max(bottom, y + height)];
  }
  return { x: left, y: top, width: right - left, height: bottom - top };
}
