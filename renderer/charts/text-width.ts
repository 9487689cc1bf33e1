const pen = new OffscreenCanvas(1, 1).getContext('2d')!;
const MOST_KEPT = 5000;

/** Measures text in one font, which must have loaded. A tree repeats its names, so widths are kept. */
export function textWidth(font: string): (text: string) => number {
  const widths = new Map<string, number>();
  return (text) => {
    if (!widths.has(text)) {
      if (widths.size >= MOST_KEPT) widths.clear();
      pen.font = font;
      widths.set(text, Math.ceil(pen.measureText(text).width));
    }
    return widths.get(text)!;
  };
}
