import { readFileSync } from 'node:fs';
import { finish } from '../../../src/history/task.ts';
import { decodeStep } from '../../../src/trace/read.ts';
import * as rust from '../../../src/trace/rust/index.ts';

export const folder = new URL('../../../fixtures/rust/', import.meta.url);
export const sample = (name) => readFileSync(new URL(name, folder), 'utf8');

export function importRust(text) {
  const imported = finish(rust.importRust(text));
  if (!imported) return undefined;
  const lines = Buffer.concat(imported.chunks).toString().split('\n').slice(0, -1);
  return { ...imported, steps: lines.map((line) => decodeStep(line)) };
}

/** An import as flat entries, with parents by id across steps. */
export function entriesOf(text) {
  const entries = [];
  for (const { turn, calls, effects } of importRust(text).steps) {
    const base = entries.length;
    for (const { effect, call } of effects) {
      const { name, trigger = null, guessed = false } = calls[call] ?? {};
      entries.push({ turn, effect, name, parent: trigger === null ? null : base + trigger, guessed });
    }
  }
  return entries;
}

export const effectsOf = (text) => entriesOf(text).map((entry) => entry.effect);
export const notesOf = (text) => importRust(text).notes.slice(1);
export const parentsOf = (text) =>
  Object.fromEntries(entriesOf(text).flatMap(({ parent }, id) => (parent === null ? [] : [[id, parent]])));

export const rule = (effect, turn = 1, name = 'r') => `Turn ${turn}: [Rule { name: "${name}" }] ${effect}\n`;
export const reaction = (trigger, effect, turn = 1, name = 'x') =>
  `Turn ${turn}: [Reaction { name: "${name}", trigger: ${trigger} }] ${effect}\n`;
