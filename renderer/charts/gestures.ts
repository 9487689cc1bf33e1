import { select } from 'd3-selection';
import { zoom, zoomIdentity, type D3ZoomEvent } from 'd3-zoom';
import type { Viewport } from '../state/viewport.svelte.ts';

/** Calls `move` with the pointer's share of the element's width, from a press until its release. */
export function dragging(move: (share: number, first: boolean) => void): (event: PointerEvent) => void {
  return (event) => {
    const element = event.currentTarget as HTMLElement;
    if (event.type === 'pointerdown' && event.button === 0 && !event.shiftKey)
      element.setPointerCapture(event.pointerId);
    if (!element.hasPointerCapture(event.pointerId)) return;
    const { left, width } = element.getBoundingClientRect();
    move((event.clientX - left) / width, event.type === 'pointerdown');
  };
}

/** The wheel zooms; a sideways wheel, or a drag with Shift or the middle button, pans. A plain drag is left to scrub. */
export function zoomable(element: HTMLElement, viewport: Viewport): () => void {
  let last = zoomIdentity;
  const sideways = (event: WheelEvent): boolean => event.shiftKey || Math.abs(event.deltaX) > Math.abs(event.deltaY);
  const behaviour = zoom<HTMLElement, unknown>()
    .filter((event: WheelEvent) => (event.type === 'wheel' ? !sideways(event) : event.shiftKey || event.button === 1))
    // The viewport also moves by other means and has its own bounds, so only each gesture's own movement is applied.
    .on('zoom', ({ transform }: D3ZoomEvent<HTMLElement, unknown>) => {
      const left = last.applyX(transform.invertX(0)) / element.clientWidth;
      const span = viewport.limit((viewport.span * last.k) / transform.k);
      if (span !== viewport.span || last.k === transform.k) viewport.show(viewport.from + left * viewport.span, span);
      last = transform;
    });
  const target = select(element).call(behaviour);
  target.on('wheel.pan', (event: WheelEvent) => {
    if (!sideways(event)) return;
    event.preventDefault();
    viewport.pan((event.deltaX || event.deltaY) / element.clientWidth);
  });
  return () => void target.on('.zoom .pan', null);
}
