import { expect, test } from 'vitest';
import * as z from 'zod';
import { matchingString } from '../../src/sandbox/commands/matching-string.ts';
import { createRng } from '../../src/core/rng.ts';

const patternOf = (schema) => new RegExp(z.toJSONSchema(schema).pattern);

test.each([
  /^[A-Z]{3}-\d{4}$/,
  /^(?:north|south)(-(?<side>east|west))?$/,
  /^[a-h][1-8]x?[^\w\s]+?\.\$$/,
  /^\p{Lu}[а-я]{2,}[\u4e00-\u9fff]\x41é$/u,
  /^(?!x)(a|b|){2,3}[\]()|]*$/,
  patternOf(z.uuid()),
  patternOf(z.ipv4()),
  patternOf(z.iso.datetime()),
])('strings made for %s match it, and vary', (expression) => {
  const rng = createRng(1);
  const made = Array.from({ length: 100 }, () => matchingString(expression.source, rng));
  expect(made.filter((text) => !expression.test(text))).toEqual([]);
  expect(new Set(made).size).toBeGreaterThan(5);
});
