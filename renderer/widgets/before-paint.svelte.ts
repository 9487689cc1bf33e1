/**
 * An effect that waits for the next frame, for work that draws on a canvas or forces a layout. One action changes its
 * inputs several times, as each answer arrives, and the work is then done once.
 */
export function beforePaint(work: () => void): void {
  let frames = $state(0);
  let done = 0;
  $effect(() => {
    if (done < frames) {
      done = frames;
      return work();
    }
    const request = requestAnimationFrame(() => frames++);
    return () => cancelAnimationFrame(request);
  });
}

/** Resolves once the next frame has been drawn, or else after `mostMs`, as a hidden page draws none. */
export function afterPaint(mostMs: number): Promise<void> {
  return new Promise((resume) => {
    requestAnimationFrame(() => setTimeout(resume));
    setTimeout(resume, mostMs);
  });
}
