/** Lets work that can wait stand back until something has stopped changing. */
export class Lull {
  #changedAt = -Infinity;

  /** Watches `value` for as long as the calling effect lasts. */
  constructor(value: () => unknown) {
    const watched = $derived(value());
    let isFirst = true;
    $effect.pre(() => {
      void watched;
      if (!isFirst) this.#changedAt = performance.now();
      isFirst = false;
    });
  }

  /** Resolves once there has been no change for this long, which may be at once. */
  async lasts(ms: number): Promise<void> {
    for (let left; (left = this.#changedAt + ms - performance.now()) > 0;)
      await new Promise((resume) => setTimeout(resume, left));
  }
}
