/**
 * Runs `work`, and starts it once more every `everyMs` for which `wantsMore` says so, given how many have been started.
 * It ends when they all have. Each takes its jobs from a queue that they share, so short work needs only one process.
 */
export async function addWorkersWhile(
  wantsMore: (started: number) => boolean,
  everyMs: number,
  work: () => Promise<void>,
): Promise<void> {
  const workers = [work()];
  const timer = setInterval(() => {
    if (!wantsMore(workers.length)) return;
    workers.push(work());
    // Its failure is thrown below, in its turn.
    workers.at(-1)!.catch(() => {});
  }, everyMs);
  try {
    for (const worker of workers) await worker;
  } finally {
    clearInterval(timer);
  }
}
