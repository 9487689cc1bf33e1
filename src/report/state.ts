import type { Cursor, Located, SeriesPoint } from '../queries/answers.ts';
import { contrastValues, whereText } from '../values/contrast.ts';
import { formatValue } from '../values/format.ts';
import { formatPath } from '../values/path.ts';

export function cursorText({ step, effect }: Cursor): string {
  return effect === undefined ? `step ${step}` : `step ${step} #${effect}`;
}

export const foundLines = (found: Located): string[] => [`${formatPath(found.path)}  ${formatValue(found.value)}`];

/** A long value is shown where it differs from the one before. */
export function pointPrinter(): (point: SeriesPoint) => string[] {
  let previous: unknown;
  return (point) => {
    const contrast = contrastValues(previous, point.value);
    previous = point.value;
    return [`${cursorText(point)}  ${point.removed ? 'removed' : contrast.second + whereText(contrast)}`];
  };
}
