import { untrack } from 'svelte';
import type { Session } from './session.svelte.ts';

const NARROWEST = 16;
const OPENING_SPAN = 160;
// Room past the last effect, as a share of the span, so that the cursor at the tail is not on the edge.
const SLACK = 0.03;

export function clamp(value: number, low: number, high: number): number {
  return Math.max(low, Math.min(high, value));
}

/** The part of the run that the timeline shows, in effect ids. Selecting may pan it, but never zooms. */
export class Viewport {
  from = $state(0);
  span = $state(OPENING_SPAN);
  readonly #session: Session;

  constructor(session: Session) {
    this.#session = session;
    const cursor = $derived(this.cursor);
    $effect(() => {
      const at = cursor;
      untrack(() => {
        if (at < this.from) this.show(at - this.span * 0.2, this.span);
        else if (at > this.to) this.show(at - this.span * 0.8, this.span);
      });
    });
  }

  get to(): number {
    return this.from + this.span;
  }

  /** The widest span: the whole run, and no less than a short run opens with. */
  get whole(): number {
    return Math.max(OPENING_SPAN, this.#session.branch.effects / (1 - SLACK));
  }

  /** The effects of the selected step. */
  get step(): [number, number] {
    const { detail } = this.#session.selection;
    return detail ? [detail.firstEffect, detail.firstEffect + detail.effects.length] : [0, 0];
  }

  /** How many effects stand before the cursor. */
  get cursor(): number {
    const { effect } = this.#session.selection.cursor;
    return effect === undefined ? this.step[1] : effect + 1;
  }

  limit(span: number): number {
    return clamp(span, NARROWEST, this.whole);
  }

  show(from: number, span: number): void {
    this.span = this.limit(span);
    this.from = clamp(from, 0, Math.max(0, this.#session.branch.effects - this.span * (1 - SLACK)));
  }

  /** Zooms about the cursor where it is in sight, and otherwise about the middle. */
  zoom(factor: number): void {
    const share = (this.cursor - this.from) / this.span;
    const pivot = share >= 0 && share <= 1 ? share : 0.5;
    const span = this.limit(this.span / factor);
    this.show(this.from + (this.span - span) * pivot, span);
  }

  pan(share: number): void {
    this.show(this.from + this.span * share, this.span);
  }

  frame(from: number, to: number): void {
    const span = Math.max(NARROWEST, (to - from) * 1.25);
    this.show((from + to - span) / 2, span);
  }
}
