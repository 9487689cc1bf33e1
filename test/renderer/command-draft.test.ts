import { expect, test } from 'vitest';
import { z } from 'zod';
import { commandOf, entriesOf } from '../../renderer/panels/dialogs/command-draft.ts';
import { fieldsOf, initialPayload } from '../../renderer/panels/dialogs/schema-fields.ts';

const fieldsFor = (schema) => fieldsOf(z.toJSONSchema(z.object({ it: schema }), { io: 'input' }) as never);

function send(schema, text: string, json = '{ "type": "Go", "it": 7 }') {
  const draft = { json, typed: new Map([['it', text]]) };
  const entries = entriesOf(draft, fieldsFor(schema));
  return entries[0].problem ?? commandOf(draft, entries);
}

test.each([
  z.int().positive(),
  z.number().positive(),
  z.number().negative(),
  z.number().gt(0).lt(1),
  z.int().min(2.5),
  z.number().positive().multipleOf(5),
  z.tuple([z.int().positive(), z.string()]),
  z.array(z.int().positive()).min(2),
  z.string().nullable(),
  z.union([z.number(), z.string()]),
  z.enum(['a', 'b']).nullable(),
  z.discriminatedUnion('type', [z.object({ type: z.literal('near'), by: z.int().positive() })]),
])('a form starts with a value that schema %# allows', (schema) => {
  expect(schema.safeParse(initialPayload(fieldsFor(schema)).it).error).toBeUndefined();
});

test.each([
  ['-1', -1],
  ['.5', 0.5],
  ['-.5', -0.5],
  [' 2. ', 2],
  ['1e3', 1000],
  ['0.30000000000000004', 0.1 + 0.2],
])('%s is sent as %d', (text, it) => {
  for (const schema of [z.number(), z.number().nullable()]) expect(send(schema, text)).toEqual({ type: 'Go', it });
});

test.each([
  ['', 'required'],
  ['-', 'not a number'],
  ['1,5', 'not a number'],
  ['0x10', 'not a number'],
  ['1e999', 'not a number'],
  ['9007199254740993', 'too large to be an exact number'],
])('the number "%s" is refused', (text, reason) => expect(send(z.number(), text)).toContain(reason));

test('an emptied optional field is left out, and a required text is sent empty', () => {
  const json = '{ "type": "Go", "it": "old" }';
  expect(send(z.string().optional(), '', json)).toStrictEqual({ type: 'Go' });
  expect(send(z.number().optional(), '')).toStrictEqual({ type: 'Go' });
  expect(send(z.string(), '', json)).toStrictEqual({ type: 'Go', it: '' });
});

test('a value that its control cannot show is shown as JSON, and a rounded one is refused', () => {
  const entries = entriesOf({ json: '{ "type": "Go", "it": "5" }', typed: new Map() }, fieldsFor(z.number()));
  expect(entries).toMatchObject([{ control: 'json', text: '"5"' }]);
  expect(() => send(z.number(), '1', '{ "type": "Go", "id": 9007199254740993 }')).toThrow('too large');
});
