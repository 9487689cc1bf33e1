import { untrack } from 'svelte';
import { clamp } from './clamp.ts';
import type { SessionState } from './session.svelte.ts';

const NARROWEST = 16;
const OPENING_SPAN = 160;
const SHORTEST_RUN = 32;
// Room past the last effect, as a share of the span, so that the cursor at the tail is not on the edge.
const SLACK = 0.03;

/** The part of the run that the timeline shows, in effect ids. Selecting may pan it, but never zooms. */
export class Viewport {
  from = $state(0);
  #span = $state(OPENING_SPAN);
  readonly #session: SessionState;

  constructor(session: SessionState) {
    this.#session = session;
    const { selection } = session;
    // Where a step ends is not known until its details are here, unless it is the last.
    const isKnown = $derived(selection.detail || selection.place.step === 0 || selection.atTail);
    const cursor = $derived(isKnown ? this.cursor : undefined);
    let before = 0;
    $effect(() => {
      const at = cursor;
      const { following } = selection;
      if (at === undefined) return;
      untrack(() => {
        const pannedAway = before > this.to;
        before = at;
        if (following && pannedAway) return;
        if (at < this.from) this.show(at - this.span * 0.2, this.span);
        else if (at > this.to) this.show(at - this.span * 0.8, this.span);
      });
    });
  }

  /** A run that is shorter than the chosen span fills the timeline as it grows. */
  get span(): number {
    return Math.min(this.#span, this.whole);
  }

  get to(): number {
    return this.from + this.span;
  }

  /** The widest span: the whole run, with room to grow where it has barely begun. */
  get whole(): number {
    return Math.max(SHORTEST_RUN, this.#session.branch.effects / (1 - SLACK));
  }

  /** The effects of the selected step. */
  get step(): [number, number] {
    const { detail } = this.#session.selection;
    return detail ? [detail.firstEffect, detail.firstEffect + detail.effects.length] : [0, 0];
  }

  /** How many effects stand before the cursor. */
  get cursor(): number {
    const { selection, branch } = this.#session;
    const { effect } = selection.cursor;
    if (effect !== undefined) return effect + 1;
    return selection.atTail ? branch.effects : this.step[1];
  }

  limit(span: number): number {
    return clamp(span, NARROWEST, this.whole);
  }

  show(from: number, span: number): void {
    // Panning a short run is no choice of span.
    if (span !== this.span) this.#span = this.limit(span);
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
