import { encodeHeader, encodeStep } from '../trace/write.ts';
import { watchState } from './outside-writes.ts';

export type { Header, Step } from '../trace/step.ts';

export interface RecordOptions {
  /** Is given each line of the trace, with its line break, as it is made. The recording then keeps none itself. */
  write?: (line: string) => void;
}

export interface Recording {
  /** The trace so far, to save as `NAME.vera.jsonl`. Not available with `write`. */
  text(): string;
  stop(): void;
}

/** Records an engine's steps from now on, rejected and failed ones too. */
export function record(engine: object, { write }: RecordOptions = {}): Recording {
  const kept: string[] = [];
  const add = write ?? ((line: string): unknown => kept.push(line));
  const watch = watchState(
    engine,
    (step) => void add(`${encodeStep(step)}\n`),
    (error) =>
      console.warn(`vera-kit/record: the recording ends here, and the game goes on. ${(error as Error).message}`),
  );
  add(`${encodeHeader(watch.header)}\n`);
  return {
    text() {
      if (write)
        throw new Error('This recording gave its lines to "write" and kept none. Leave "write" out to use text().');
      watch.catchUp();
      return kept.join('');
    },
    stop() {
      watch.catchUp();
      watch.stop();
    },
  };
}
