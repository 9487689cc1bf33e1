import { readdirSync } from 'node:fs';
import { createRng } from 'vera-kit';
import { describe, expect, test } from 'vitest';
import { decodeStep } from '../../../src/trace/read.ts';
import { stringify } from '../../../src/values/encode.ts';
import { ValueError } from '../../../src/values/kind.ts';
import { effectsOf, entriesOf, folder, notesOf, rule, sample, importRust } from './samples.ts';

const names = readdirSync(folder).filter((name) => !/^count-only|\.rs$/.test(name));
const eachLine = (change) => (text) => text.trimEnd().split('\n').map(change).join('\n') + '\n';
const BEFORE = `   Compiling tide v0.1.0 (/src/tide)
    Finished \`test\` profile [unoptimized + debuginfo] target(s) in 0.61s
     Running unittests src/lib.rs (target/debug/deps/tide-1f2e)

running 1 test
test sinks ... FAILED

failures:

---- sinks stdout ----
`;
const AFTER = `
thread 'sinks' panicked at src/lib.rs:9:5:
assertion failed: keeper.hp >= 10
note: run with \`RUST_BACKTRACE=1\` environment variable to display a backtrace

test result: FAILED. 0 passed; 1 failed
`;

describe.each(
  Object.entries({
    'a BOM and CRLF': (text) => `\ufeff${text.replaceAll('\n', '\r\n')}`,
    'blank lines': (text) => `\n\n${text.replaceAll('\n', '\n \n')}`,
    'no last newline': (text) => text.trimEnd(),
    colour: eachLine((line) => `\u001b[1;31m${line}\u001b[0m`),
    'cargo test': (text) => BEFORE + text + AFTER,
    'GitHub Actions': eachLine((line) => `test\tRun cargo test\t2026-03-01T10:20:30.1234567Z ${line}`),
    'env_logger under Docker Compose': eachLine((line) => `game-1  | [2026-03-01T10:20:30Z TRACE tide] ${line}`),
    'a quoted message': eachLine((line) => `> ${line}`),
  }),
)('with %s', (_, dress) => {
  test('every sample gives the same entries', () => {
    for (const name of names) expect(entriesOf(dress(sample(name))), name).toStrictEqual(entriesOf(sample(name)));
  });
});

test('the last of several dumps is opened, and their number is told', () => {
  const text = sample('failed-assertions.stderr.txt');
  expect(entriesOf(text)).toEqual(entriesOf(sample('cascade.display.txt')));
  expect(notesOf(text)).toEqual(['The text holds 2 dumps of a trace. Opened the last, from line 8.']);
});

test.each(['cascade.display.txt', 'kill-chain.debug-pretty.txt', 'kill-chain.serde.json', 'kill-chain.serde.jsonl'])(
  '%s printed twice, or after a dump that was cut off, is not joined up',
  (name) => {
    const text = sample(name);
    for (const first of [text, ...Array.from({ length: 150 }, (_, i) => `${text.slice(0, 700 + i)}\n`)]) {
      expect(entriesOf(first + text)).toEqual(entriesOf(text));
      expect(notesOf(first + text)).toEqual([expect.stringContaining('2 dumps')]);
    }
  },
);

test('other output between entries is skipped and told', () => {
  const text = `${rule('A', 1)}loading floor 2\n${rule('B', 2)}`;
  expect(effectsOf(text)).toEqual([{ type: 'A' }, { type: 'B' }]);
  expect(notesOf(text)).toEqual(['Skipped 1 line of other output, starting with line 2.']);
});

test.each(['cascade.display.txt', 'kill-chain.debug.txt', 'cascade-entries.pretty.txt', 'kill-chain.serde.jsonl'])(
  '%s cut anywhere opens up to the cut and says so',
  (name) => {
    const text = sample(name);
    const whole = effectsOf(text);
    const last = Math.max(text.lastIndexOf('Mend'), text.lastIndexOf('RevealAll'));
    for (let end = Math.floor(text.length * 0.7); end < last; end++) {
      const cut = text.slice(0, end);
      const effects = effectsOf(cut);
      // Nothing shows that a line which ends in a bare name was to go on.
      if (/\] (T|Ti|Tic)$/.test(cut)) continue;
      expect(effects, cut).toEqual(whole.slice(0, effects.length));
      const atLineEnd = /\n\s*$/.test(cut) || text[end] === '\n';
      if (!atLineEnd) expect(notesOf(cut), cut).toEqual([expect.stringContaining('cut off')]);
    }
  },
);

test('a list entry that has lost its name is told of, and damage in the first entry is not passed over', () => {
  const text = sample('kill-chain.debug.txt');
  expect(notesOf(text.replace(', TraceEntry', ', Trac'))).toEqual([expect.stringContaining('Skipped 1 line')]);
  expect(() => importRust(text.replace('turn: 1', 'turn 1'))).toThrow(/^line 1: /);
  expect(() => importRust(sample('kill-chain.serde.jsonl').replace(':1,', ':,'))).toThrow(/^line 1: /);
});

test('a damaged entry is refused with its line and the remedy', () => {
  const text = sample('cascade.display.txt').replace('amount: 9 })', 'amount: 9 }');
  expect(() => importRust(text)).toThrow(/^line 3: this Rust trace entry cannot be read: .* mend or delete/);
});

test('a trace without entries is refused with the remedy', () => {
  expect(() => importRust(BEFORE + sample('count-only.debug.txt'))).toThrow(/^line 11: .*`\{\}`.*`trace\.entries`/);
  expect(() => importRust('Trace { entries: [], enabled: false }')).toThrow(/trace\.enabled = true/);
});

test('a flat log has effects with no source', () => {
  const text = sample('flat-log.lines.txt');
  expect(effectsOf(text)).toEqual([
    { type: 'SetFoeHp', foe: 0, hp: -2 },
    { type: 'Say', text: 'It says "glub".' },
    { type: 'Bolt', from: [4, -3], ch: '*' },
    { type: 'SetHp', value: 18 },
    { type: 'Run.Dawn' },
    { type: 'NextTurn' },
  ]);
  expect(importRust(text).steps.flatMap((step) => step.calls)).toEqual([]);
  expect(effectsOf('[Map(RevealAll), Tick]')).toEqual([{ type: 'Map.RevealAll' }, { type: 'Tick' }]);
});

test.each([
  '',
  'Hello\nWorld\n',
  '{"turn":1,"rng":0,"calls":[],"effects":[]}',
  '{"source":"a',
  '[1, 2]',
  BEFORE,
  sample('shapes.rs'),
])('text %# is no Rust trace', (text) => expect(importRust(text)).toBeUndefined());

test('mutated samples give steps that a trace file accepts, or a ValueError', () => {
  const rng = createRng(7);
  const pieces = [
    ...'{}[]()"\'\\,:\n<',
    '__proto__: ',
    '"__proto__":',
    'type: ',
    '\\u{110000}',
    '..',
    'Some(',
    'Turn 1: [Rule',
  ];
  const texts = names.map(sample);
  const outcomes = { read: 0, refused: 0 };
  for (let i = 0; i < 4000; i++) {
    let text = rng.pick(texts);
    for (let edits = rng.int(1, 4); edits > 0; edits--) {
      const [at, from] = [rng.int(0, text.length), rng.int(0, text.length)];
      const put = rng.pick(['', rng.pick(pieces), text.slice(from, from + rng.int(1, 200))]);
      text = text.slice(0, at) + put + text.slice(at + rng.int(0, 20));
    }
    let result;
    try {
      result = importRust(text);
    } catch (error) {
      expect(error, text).toBeInstanceOf(ValueError);
      outcomes.refused++;
    }
    for (const step of result?.steps ?? []) decodeStep(stringify(step));
    if (result) outcomes.read++;
  }
  expect(Math.min(outcomes.read, outcomes.refused)).toBeGreaterThan(400);
  expect(Object.keys(Object.prototype)).toEqual([]);
});
