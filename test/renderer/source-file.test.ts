import { expect, test } from 'vitest';
import { SourceFile } from '../../renderer/state/code/source-file.ts';

/** Each word is a line, and each letter a statement. */
function fileOf(words: string): SourceFile {
  const lines = words.split(' ');
  return new SourceFile(
    'a.ts',
    lines.join('\n'),
    lines.flatMap((text, i) => (/\w/.test(text) ? i + 1 : [])),
  );
}

test.each([
  ['moved', 'a b c', 2, 'x y a b c', 4],
  ['moved between other lines', 'a b c', 2, 'a c b', 3],
  ['edited in place', 'a b c', 2, 'x a B c', 3],
  ['removed', 'a b c', 2, 'a c', undefined],
  ['rewritten with a neighbour', 'a b c', 2, 'a B C', undefined],
  ['removed, with a twin elsewhere', 'a r } b r }', 2, 'a } b r }', undefined],
  ['rewritten, with the same neighbours elsewhere', '{ a } { b }', 2, '{ A A } { b }', undefined],
  ['moved as far as its twin was', '{ r } { r }', 5, 'x y z { r } { r }', 8],
  ['given a neighbour, with a twin elsewhere', 'a r } b r }', 5, 'a r } b x r }', 6],
  ['left by its twin', 'a r } b r }', 5, 'a } b r }', 4],
])('a line that is %s', (_, before, line, after, now) => {
  expect(fileOf(after).find(fileOf(before).landmarkOf(line), line)).toBe(now);
});
