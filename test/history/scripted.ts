import { readFileSync } from 'node:fs';
import { History } from '../../src/history/history.ts';
import { decodeHeader } from '../../src/trace/read.ts';

export const HEADER = { game: 'scripted', seed: '0', generator: 'chacha8', rng: 0, state: {} } as const;

export const FAILING = readFileSync(new URL('../../fixtures/traces/failing.vera.jsonl', import.meta.url), 'utf8');

export function historyOf(text: string): History {
  const [header, ...steps] = text.trimEnd().split('\n');
  const history = new History(decodeHeader(header));
  for (const step of steps) history.append(step);
  return history;
}
