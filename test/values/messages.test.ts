import fc from 'fast-check';
import { expect, test } from 'vitest';
import { packMessage, postTogether, receiveEach, unpackMessage } from '../../src/values/messages.ts';

test('the messages of one moment travel as one text, and arrive whole and in order', () => {
  const text = fc.string({ unit: fc.constantFrom('\n', '\r', '\u2028', '"', '\\', 'a') });
  fc.assert(
    fc.property(fc.array(fc.array(text, { minLength: 1 })), (moments) => {
      const [posted, received, due] = [[], [], []];
      const post = postTogether(
        (joined) => posted.push(joined),
        (work) => due.push(work),
      );
      for (const moment of moments) {
        for (const r of moment) post(packMessage({ r }));
        for (const work of due.splice(0)) work();
      }
      for (const joined of posted) receiveEach(joined, (line) => received.push(unpackMessage(line).r));
      expect(posted).toHaveLength(moments.length);
      expect(received).toEqual(moments.flat());
    }),
    { seed: 1 },
  );
});
