import { readFileSync } from 'node:fs';
import { Readable } from 'node:stream';
import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readCommandsFile } from '../../../src/node/traces/commands-file.ts';
import { openTrace } from '../../../src/node/traces/open.ts';
import { UserError } from '../../../src/values/user-error.ts';
import { FAILING } from '../../history/scripted.ts';

async function open(content) {
  const { history, lines, loaded, notices } = await openTrace({ name: 'it', content });
  try {
    await loaded;
    for (let step = history.stepCount; step >= 0; step--) history.stateAt({ step });
    return { text: [...history.lines(), ''].join('\n'), notices };
  } finally {
    lines.close();
  }
}

const commands = (content) => readCommandsFile({ name: 'it', content });

test('a trace reads the same however its bytes arrive, packed or not', async () => {
  const text = FAILING.replace('gift', 'gïft ☃ 🐺');
  const saved = Buffer.from(`\ufeff${text.replaceAll('\n', '\r\n\n')}`);
  const property = fc.asyncProperty(fc.constantFrom(saved, gzipSync(saved)), fc.nat(40), async (bytes, extra) => {
    const chunks = [];
    for (let at = 0; at < bytes.length; at += 1 + extra) chunks.push(bytes.subarray(at, at + 1 + extra));
    expect(await open(Readable.from(chunks))).toEqual({ text, notices: [] });
  });
  await fc.assert(property, { seed: 1, numRuns: 30, examples: [[gzipSync(saved), 0]] });
});

test('a trace that is cut anywhere opens up to the cut, and says so', async () => {
  for (let end = FAILING.indexOf('\n') + 1; end < FAILING.length; end += 7) {
    const whole = FAILING.slice(0, FAILING.lastIndexOf('\n', end) + 1);
    const notices = whole.length < end ? [expect.stringContaining('cut short')] : [];
    expect(await open(FAILING.slice(0, end))).toEqual({ text: whole, notices });
  }
});

const rust = readFileSync(new URL('../../../fixtures/rust/syntax.display.txt', import.meta.url));
test.each([
  ['a trace', Buffer.from(FAILING), open],
  ['a packed trace', gzipSync(FAILING), open],
  ['a Rust trace', rust, open],
  ['commands', Buffer.from('[{"type":"A","to":{"$":"Set","v":[1,"\\"}"]}},\n{"type":"B","n":1e3}]'), commands],
])('%s with damaged bytes is read, or refused with a message', async (_name, bytes, read) => {
  const words = fc.constantFrom('', '\n', '\r', '"', '\\', '{', ']', '"__proto__":{"x":1},', '9'.repeat(30));
  const edit = fc.tuple(fc.nat(bytes.length), fc.nat(12), fc.oneof(words, fc.uint8Array({ maxLength: 3 })));
  const property = fc.asyncProperty(fc.array(edit, { minLength: 1, maxLength: 3 }), async (edits) => {
    const splice = (all, [at, length, put]) =>
      Buffer.concat([all.subarray(0, at), Buffer.from(put), all.subarray(at + length)]);
    await read(edits.reduce(splice, bytes)).catch((error) => expect(error).toBeInstanceOf(UserError));
    expect(Object.keys(Object.prototype)).toEqual([]);
  });
  await fc.assert(property, { seed: 1, numRuns: 400 });
});

test.each([
  ['npm', `> game@1.0.0 play\n\n${FAILING}`, 'other text before the trace, whose header is on line 3'],
  ['a log', `[info] starting\n${FAILING}`, 'header is on line 2'],
  ['a JSON log', `{"level":"info"}\n${FAILING}`, 'header is on line 2'],
  ['a prefix', FAILING.replace(/^\{/gm, '12:00:01 {'), 'header is on line 1'],
  ['a line within', FAILING.replace('\n', '\nhello\n'), 'damaged at line 2'],
  ['a line after', `${FAILING}Done in 1s`, 'damaged at line 8'],
  ['a second trace', FAILING + FAILING, 'line 8: it is a second header'],
  ['jq', JSON.stringify(JSON.parse(FAILING.split('\n')[0]), null, 2), 'reformatted'],
  ['a bare NaN', FAILING.replace('5,4]', '5, NaN]'), 'write NaN as {"$":"number","v":"NaN"}'],
  ['a bare u64', FAILING.replace('5,4]', '5,9007199254740993]'), 'line 6: 9007199254740993 is too large'],
])('a trace spoilt by %s is refused with the cause', async (_name, text, message) => {
  await expect(open(text)).rejects.toThrow(message);
});

test.each([
  ['lines', '{"type":"A"}\n\n{"type":"B","n":2}\n', [1, 3]],
  ['an array with a BOM and CRLF', '\ufeff[\r\n{\r\n"type":"A"},\r\n{"type":"B","n":2}\r\n]', [2, 4]],
  ['gzip', gzipSync('{"type":"A"}{"type":"B","n":2}'), [1, 1]],
])('commands as %s', async (_name, content, [first, second]) => {
  expect(await commands(content)).toEqual([
    { command: { type: 'A' }, line: first },
    { command: { type: 'B', n: 2 }, line: second },
  ]);
});

test('large numbers that are exact, tagged, quoted or fractions are taken as they are', async () => {
  const fields = `"a":9007199254740992,"b":${2 ** 60},"c":0.12345678901234567,"d":"\\"9007199254740993\\\\"`;
  const [{ command }] = await commands(`{"type":"A",${fields},"e":{"$":"bigint","v":"9007199254740993"}}`);
  const d = '"9007199254740993\\';
  expect(command).toEqual({ type: 'A', a: 2 ** 53, b: 2 ** 60, c: 0.12345678901234566, d, e: 2n ** 53n + 1n });
});

test.each([
  ['{"type":"A"}\n{"type":"A","id":-9007199254740993}', 'line 2: -9007199254740993 is too large'],
  ['{"type":"A"}\n{"kind":"A"}', 'line 2: a command needs a string "type"'],
  ['{"type":"A"}\n\n{type:"A"}', 'line 3: the command that starts here is not valid JSON'],
  ['[{"type":"A"}', 'before the "]"'],
  ['> npm run\n{"type":"A"}', 'line 1: expected a command'],
  [Buffer.from('\ufeff{"type":"A"}', 'utf16le'), 'not UTF-8'],
])('the commands %j are refused', async (content, message) => {
  await expect(commands(content)).rejects.toThrow(message);
});
