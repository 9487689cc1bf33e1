import { createEngine, createRng } from 'vera-kit';
import { describe, expect, test } from 'vitest';
import * as z from 'zod';
import { fieldsOf, initialPayload } from '../../renderer/panels/dialogs/schema-fields.ts';
import { CommandGenerator } from '../../src/sandbox/commands/command-generator.ts';
import { jsonSchemaOf, variantsOf } from '../../src/sandbox/command-schema.ts';

const go = z.object({ type: z.literal('Go'), far: z.int().min(1), fast: z.boolean().default(false) });
const say = z.strictObject({ type: z.enum(['Say', 'Shout']), text: z.string() });

function gameWith(schema) {
  const echo = (command) => ({ effects: [], presentation: [command] });
  return {
    name: 'echo',
    setup: () => ({}),
    rules: { Go: echo, Say: echo },
    apply: {},
    schemas: { Go: schema, Say: schema },
  };
}
const send = (schema, command) => createEngine(gameWith(schema)).dispatch(command).presentation[0];
const formOf = (schema, type) => fieldsOf({ anyOf: variantsOf(jsonSchemaOf(schema), type) });

describe.each([
  ['union', z.union([go, say])],
  ['discriminated union', z.discriminatedUnion('type', [go, say])],
  [
    'union of unions and references',
    z.union([z.union([say, go.meta({ id: 'go' })]), z.object({ type: z.literal('X') })]),
  ],
  ['intersection', z.union([go, say.strip()]).and(z.object({}))],
])('one %s of whole commands', (_, schema) => {
  test('takes valid commands, and no others', () => {
    expect(send(schema, { type: 'Go', far: 2 })).toEqual({ type: 'Go', far: 2, fast: false });
    expect(send(schema, { type: 'Say', text: 'hi' })).toEqual({ type: 'Say', text: 'hi' });
    for (const payload of [{ far: 0 }, { text: 'hi' }])
      expect(() => send(schema, { type: 'Go', ...payload })).toThrow('Go does not fit its schema');
  });

  test('gives each type its own form', () => {
    expect(initialPayload(formOf(schema, 'Go'))).toEqual({ far: 1, fast: false });
    expect(formOf(schema, 'Say')).toMatchObject([{ name: 'text', control: 'text', required: true }]);
  });

  test('gives the check commands of the type that it asked for', () => {
    const generator = new CommandGenerator(gameWith(schema), createRng(1));
    for (const type of Array(20).fill(['Go', 'Say']).flat())
      expect(send(schema, generator.generate(type, schema, [])).type).toBe(type);
  });
});

test('variants of one type share a form', () => {
  const schema = z.union([
    z.object({ by: z.literal('foot'), far: z.int() }),
    z.object({ by: z.literal('sea'), port: z.string() }),
  ]);
  expect(formOf(schema, 'Go')).toMatchObject([
    { name: 'by', choices: ['foot', 'sea'], required: true },
    { name: 'far', required: false },
    { name: 'port', required: false },
  ]);
  expect(initialPayload(formOf(schema, 'Go'))).toEqual({ by: 'foot', far: 0 });
});

test('`type` does not make up for what a payload lacks', () => {
  const someField = z.looseObject({}).refine((payload) => Object.keys(payload).length > 0, 'give a field');
  expect(() => send(someField, { type: 'Go' })).toThrow('give a field');
  expect(() => send(z.strictObject({ far: z.int() }), { type: 'Go', far: 'x' })).toThrow(/far: [^;]*$/);
});
