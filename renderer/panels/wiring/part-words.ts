import type { Part } from '../../../src/server/api.ts';
import { count, figure } from '../../state/words.ts';

const VERBS = {
  command: ['sent', 'accepted'],
  effect: ['emitted', 'changed state'],
  reaction: ['called', 'answered'],
  derive: ['computed', ''],
};

export function describePart({ kind, count: times, useful, failed, note, intended, cycle, wildcards }: Part): string {
  const [ran, worked] = VERBS[kind];
  return [
    wildcards && `on ${wildcards.join(' and ')}`,
    note && `${note}${intended ? ', as intended' : ''}`,
    times > 0 && `${ran} ${count(times, 'time')}`,
    useful > 0 && worked && `${worked} ${figure(useful)}`,
    failed > 0 && `failed ${figure(failed)}`,
    cycle && 'in a cycle',
  ]
    .filter(Boolean)
    .join(', ');
}
