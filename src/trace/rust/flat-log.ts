import type { Tagged } from '../../values/tagged.ts';
import { readEffect } from './effect.ts';
import { LINE_END } from './entry.ts';
import { StepChunks } from './step-chunks.ts';
import { ScanError, limitEntries, MAX_ENTRIES, READ_AT_ONCE, Scanner, type Reading } from './scanner.ts';

/** Effects that were printed bare, with no turn or source. */
interface FlatLog {
  /** A step for each. */
  lines: StepChunks;
  /** Where each line that is not an effect starts. */
  skipped: number[];
}

const REST_OF_LINE = /[^\n]*/y;
const CARGO =
  /(?:Compiling|Finished|Running|Doc-tests|running|test|----|thread|note:|error:|warning:|failures:|successes:)(?=\s)/y;

/** Such a log has no marker, so text counts as one only if it has more effects than other lines, Cargo's own aside. */
export function* readFlatLog(text: string): Reading<FlatLog | undefined> {
  const scanner = new Scanner(text);
  const log: FlatLog = { lines: new StepChunks(), skipped: [] };
  let count = 0;
  let hasShape = false;
  for (let line = 1; scanner.peek(); line++) {
    const start = scanner.at;
    if (line % READ_AT_ONCE === 0) yield start / text.length;
    const effects = scanner.match(CARGO) ? [] : scanner.attempt(start, readLine);
    if (effects instanceof ScanError) {
      log.skipped.push(start);
      // An effect that was left open runs into the next line, which may well hold a sound one.
      const lineEnd = text.slice(start, effects.at).lastIndexOf('\n');
      scanner.at = lineEnd < 0 ? start : start + lineEnd;
    } else {
      limitEntries((count += effects.length));
      hasShape ||= effects.some((effect) => effect.type.includes('.') || Object.keys(effect).length > 1);
      for (const effect of effects)
        log.lines.add({ turn: 0, rng: 0, calls: [], effects: [{ effect, call: null, changes: [] }] });
    }
    // So many other lines could never be outnumbered.
    if (log.skipped.length > MAX_ENTRIES) return undefined;
    scanner.match(REST_OF_LINE);
  }
  return hasShape && count > log.skipped.length ? log : undefined;
}

/** One effect, or a `Vec` of them. */
function readLine(scanner: Scanner): Tagged[] {
  const effects: Tagged[] = [];
  const read = (): void => {
    if (!/\p{Lu}/u.test(scanner.peek())) scanner.fail('an effect');
    limitEntries(effects.push(readEffect(scanner)));
  };
  if (scanner.take('[')) scanner.each(']', read);
  else read();
  if (scanner.match(LINE_END) === undefined) scanner.fail('the end of the line');
  return effects;
}
