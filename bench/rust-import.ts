// How the Rust import's time grows: each input at a tenth of its size and in full. A ratio near 10 is linear.
import { importRust } from '../src/trace/rust/index.ts';

const size = Number(process.argv[2] ?? 300_000);
const lines = (count: number, line: (i: number) => string, separator = '\n'): string =>
  Array.from({ length: count }, (_, i) => line(i)).join(separator);
const hit = (i: number): string => `Combat(Hit { foe: ${i}, amount: 3 })`;
const source = (i: number): string => (i % 4 ? `Reaction { name: "x", trigger: ${hit(i - 1)} }` : 'Rule { name: "r" }');
const jsonHit = (i: number): object => ({ Combat: { Hit: { foe: i, amount: 3 } } });
const jsonSource = (i: number): object =>
  i % 4 ? { Reaction: { name: 'x', trigger: jsonHit(i - 1) } } : { Rule: { name: 'r' } };

const inputs: Record<string, (count: number) => string> = {
  display: (n) => lines(n, (i) => `  Turn ${i >> 3}: [${source(i)}] ${hit(i)}`),
  debug: (n) => `[${lines(n, (i) => `TraceEntry { turn: ${i >> 3}, source: ${source(i)}, effect: ${hit(i)} }`, ', ')}]`,
  serde: (n) => lines(n, (i) => JSON.stringify({ turn: i >> 3, source: jsonSource(i), effect: jsonHit(i) })),
  flat: (n) => lines(n, hit),
  'equal triggers': (n) =>
    lines(n, (i) => `Turn 1: [${i % 2 ? 'Reaction { name: "x", trigger: A }' : 'Rule { name: "r" }'}] A`),
  'open entries': (n) => lines(n, () => 'TraceEntry { effect: A([', ' '),
  'open lines': (n) => lines(n, () => 'A(['),
  'other text': (n) => lines(n, (i) => `Line ${i} of a trace of some other kind`),
  'white space': (n) => `Turn 1: [Rule { name: "r" }] A(B${' '.repeat(n)}x${'\n'.repeat(n)}{${' '.repeat(n)}`,
};

function cpuMs(text: string): number {
  globalThis.gc?.();
  const start = process.cpuUsage();
  try {
    for (const reading = importRust(text); !reading.next().done;);
  } catch {
    // A refusal is timed like any other answer.
  }
  return process.cpuUsage(start).user / 1000;
}

for (const [name, make] of Object.entries(inputs)) {
  const [small, large] = [cpuMs(make(size / 10)), cpuMs(make(size))];
  console.log(`${name.padEnd(16)} ${large.toFixed(0).padStart(6)} ms CPU, ${(large / small).toFixed(1)}x a tenth`);
}
