import type { Repro } from '../check/repro/repro.ts';
import { ON_A_LINE } from '../report/check.ts';
import { notNumbersIn, spoiltBy } from '../sandbox/not-a-number.ts';
import { decodeHeader, decodeStep } from '../trace/read.ts';
import { formatPath, holderOf, type Path } from '../values/path.ts';
import type { StartFlags } from './games.ts';
import { quoted } from '../report/quoted.ts';

/** The command that says the most about a fault. `trace` is where its trace was written. */
export function explainingCommand(
  repro: Repro,
  trace: string | undefined,
  module: string,
  { options, from }: StartFlags,
): string {
  const { code, step, chain, seed } = repro.finding;
  if (!trace) {
    const given = options === undefined ? '' : ` --options ${quoted(options)}`;
    return `vera run ${quoted(module)} ${from === undefined ? `--seed ${seed}${given}` : `--from ${quoted(from)}`} --random 0`;
  }
  const [file, game] = [quoted(trace), quoted(module)];
  const asked = chain[0]?.kind;
  if (asked === 'moves' || asked === 'view' || asked === 'outcome') return `vera ask ${file} ${asked} --game ${game}`;
  if (asked === 'label') return `vera ask ${file} labels --game ${game}`;
  const [spoilt] = step === 0 && code === 'NOT_A_NUMBER' ? notNumbersIn(decodeHeader(repro.trace![0]!).state) : [];
  if (spoilt) return `vera state ${file}${spoilt.length > 1 ? ` ${quoted(holderOf(spoilt))}` : ''}`;
  if (step === 0) return `vera show ${file}`;
  if (ON_A_LINE.includes(code)) return `vera ask ${file} lines --game ${game} --step ${step}`;
  const path = pathToBlame(repro);
  if (!path) return `vera show ${file} --step ${step}`;
  return `vera why ${file} ${quoted(formatPath(path))} --step ${step}${code === 'INVARIANT' ? ' --undone' : ''}`;
}

function pathToBlame({ finding: { code, step, effect }, trace }: Repro): Path | undefined {
  if (effect === undefined || (code !== 'INVARIANT' && code !== 'NOT_A_NUMBER')) return undefined;
  const played = decodeStep(trace![step]!);
  if (code === 'NOT_A_NUMBER') return spoiltBy(played, effect)?.path;
  const [first, ...others] = played.effects[effect]?.changes ?? [];
  return first?.op === 'set' && others.length === 0 ? first.path : undefined;
}
