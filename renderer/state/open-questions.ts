/**
 * The questions that the panes have put to the server, and that it has not answered yet. One action raises several, and
 * their answers come a millisecond or two apart. Shown one by one, the first would start a frame that the rest wait behind.
 */
export class OpenQuestions {
  readonly #open = new Set<Promise<unknown>>();
  /** Lets go of the answers that are held. When one has waited long enough, all are shown. */
  readonly #held: (() => void)[] = [];

  /** Gives an answer along with those to the other open questions, but holds it back no later than `mostMs` from now. */
  async together<T>(answer: Promise<T>, mostMs: number): Promise<T> {
    const deadline = performance.now() + mostMs;
    const settled = Promise.allSettled([answer]);
    this.#open.add(settled);
    await settled;
    this.#open.delete(settled);
    await new Promise<void>((release) => {
      this.#held.push(release);
      void this.answered(deadline - performance.now()).then(() => {
        if (this.#held.includes(release)) for (const each of this.#held.splice(0)) each();
      });
    });
    return answer;
  }

  /** Resolves once those that are open now have their answers, or else after `mostMs`. */
  async answered(mostMs: number): Promise<void> {
    if (this.#open.size === 0 || mostMs <= 0) return;
    await Promise.race([Promise.all(this.#open), new Promise((resume) => setTimeout(resume, mostMs))]);
  }
}
