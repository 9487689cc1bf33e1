// A breakpoint is text. One on a line of the game's code is `combat.ts:16`, or `combat.ts:16 if amount < 0`.
import type { SourceLocation } from './user-error.ts';

const LINE = /^\s*([^:="]+\.[cm]?[jt]sx?):(\d+)(?:\s+(?:if\b)?(.*))?$/s;

/** `condition` is an expression, which is evaluated just before the line. */
export interface LineBreakpoint extends SourceLocation {
  condition?: string | undefined;
}

/** Nothing for any other kind of breakpoint. */
export function readLineBreakpoint(text: string): LineBreakpoint | undefined {
  const [, file, line, condition] = LINE.exec(text) ?? [];
  return file ? { file, line: Number(line), condition: condition?.trim() || undefined } : undefined;
}

export function lineBreakpointText({ file, line, condition }: LineBreakpoint): string {
  return `${file}:${line}${condition ? ` if ${condition}` : ''}`;
}
