import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { afterEach, expect, test, vi } from 'vitest';
import { FileLines } from '../../../src/node/traces/file-lines.ts';
import { openTrace } from '../../../src/node/traces/open.ts';
import { exportTrace } from '../../../src/node/traces/writer.ts';
import { decodeHeader } from '../../../src/trace/read.ts';
import { scratch } from '../../cli/vera.ts';
import { FAILING } from '../../history/scripted.ts';

const disk = vi.hoisted(() => ({ room: Infinity }));
vi.mock('node:fs', async (original) => {
  const fs = await original();
  const writeSync = (fd, bytes) => {
    if (disk.room === 0) throw Object.assign(new Error('full'), { code: 'ENOSPC', errno: -28, syscall: 'write' });
    const count = fs.writeSync(fd, bytes.subarray(0, disk.room));
    disk.room -= count;
    return count;
  };
  return { ...fs, writeSync };
});
afterEach(() => void (disk.room = Infinity));

const LINES = FAILING.trimEnd().split('\n');

test('a fork of an opened file goes its own way, and leaves that file alone', async () => {
  const [path, forked] = [join(scratch(), 'a.vera.jsonl'), join(scratch(), 'b.vera.jsonl')];
  const text = `\ufeff${FAILING.replaceAll('gift', 'gïft ☃').replaceAll('\n', '\r\n\r\n')}`;
  writeFileSync(path, text);
  const { history, lines, loaded } = await openTrace(path);
  await loaded;
  const copy = await lines.fork(forked, 4);
  const fork = history.fork(4, copy);
  fork.append(LINES[4].replace(/"changes":.*\]\]/, '"changes":[["set",["hp"],5,77]]').replace('gift', 'é'));
  expect([4, 5].map((step) => JSON.parse(copy.line(step)).edit.label)).toEqual(['gïft ☃', 'é']);
  expect([fork, history].map((each) => each.stateAt({ step: 5 }).hp)).toEqual([77, 4]);
  copy.close();
  lines.close();

  const again = await openTrace(forked);
  await again.loaded;
  expect(again.history.stateAt({ step: 5 }).hp).toBe(77);
  again.lines.close();
  expect(readFileSync(path, 'utf8')).toBe(text);
});

test.each([
  ['a file', (header) => FileLines.create(join(scratch(), 'a.vera.jsonl'), header)],
  ['a file with no name', FileLines.temporary],
])('a fork of %s of some megabytes is a whole trace, wherever it leaves', async (_kind, create) => {
  const lines = create(decodeHeader(LINES[0]));
  const written = Array.from({ length: 4000 }, (_, i) => `{"é":"${`${i} `.repeat(200)}"}`);
  for (const line of written) lines.add(line);
  // The last of these is past what has been flushed.
  for (const steps of [0, 1500, 3000, 4000]) {
    const path = join(scratch(), 'b.vera.jsonl');
    const fork = await lines.fork(path, steps);
    fork.add('{"new":1}');
    expect(fork.line(steps + 1)).toBe('{"new":1}');
    fork.close();
    const [, ...found] = readFileSync(path, 'utf8').split('\n');
    expect(found).toEqual([...written.slice(0, steps), '{"new":1}', '']);
  }
  lines.close();
});

test('a history keeps its lines through a full disk, and writes them once there is room', () => {
  const path = join(scratch(), 'a.vera.jsonl');
  const lines = FileLines.create(path, decodeHeader(LINES[0]));
  disk.room = 300;
  for (const line of LINES.slice(1)) lines.add(line);
  expect(() => lines.flush()).toThrow(`Cannot write ${path}: the disk is full.`);
  expect([6, 1, 3].map((step) => lines.line(step))).toEqual([LINES[6], LINES[1], LINES[3]]);
  disk.room = Infinity;
  lines.close();
  expect(readFileSync(path, 'utf8')).toBe(FAILING);
});

test('lines that are read back as they are added still reach the disk as they go', () => {
  const path = join(scratch(), 'a.vera.jsonl');
  const lines = FileLines.create(path, decodeHeader(LINES[0]));
  const line = LINES[1].padEnd(10_000, 'x');
  for (let step = 1; step <= 200; step++) {
    lines.add(line);
    expect(lines.line(step)).toBe(line);
  }
  expect(readFileSync(path).length).toBeGreaterThan(1_500_000);
  lines.close();
});

test('an export replaces a file whole, or leaves it as it was', async () => {
  const folder = scratch();
  const path = join(folder, 'a.vera.jsonl.gz');
  const long = [LINES[0], ...Array(5000).fill(LINES[1])];
  function* watched() {
    yield* long;
    expect(existsSync(path)).toBe(false);
  }
  await exportTrace(path, watched());
  await expect(exportTrace(path, long.toSpliced(0, 1), AbortSignal.abort())).rejects.toThrow('aborted');
  disk.room = 100;
  await expect(exportTrace(path, LINES)).rejects.toThrow(`Cannot write ${path}: the disk is full.`);
  expect(gunzipSync(readFileSync(path)).toString()).toBe(`${long.join('\n')}\n`);
  expect(readdirSync(folder)).toEqual(['a.vera.jsonl.gz']);
});
