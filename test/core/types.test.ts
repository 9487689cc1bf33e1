import { join } from 'node:path';
import ts from 'typescript';
import { expect, test } from 'vitest';

const sound = `
import { clone, createEngine, defineGame, type ApplyHandlers, type DeepReadonly, type Reaction, type Rule } from 'vera-kit';
type Json = string | Json[] | { [key: string]: Json };
class Purse { private coins = 0; get empty() { return this.coins === 0; } }
const isPoor = (purse: Purse) => purse.empty;
interface Duel {
  options?: { hp: number };
  outcome: 'won' | 'lost';
  state: { purse: Purse; hp: number; bag: { id: string }[]; prices: Map<string, { n: number }>; tiles: Uint8Array; at: Date; notes?: Json; pair?: [number, string] };
  command: { type: 'Heal'; amount: number } | { type: 'Wait'; notes?: Json };
  effect: { type: 'Player.Heal'; amount: number } | { type: 'Bag.Add'; item: { id: string }; rest?: { id: string }[] };
  presentation: { text: string };
  derived: { low: boolean[] };
}
const Heal: Rule<Duel, 'Heal'> = ({ amount }, ctx) => {
  /* rule */
  const wait: DeepReadonly<Duel['command']> = { type: 'Wait', notes: ctx.state.notes ?? '' };
  ctx.state.pair?.[1].concat(wait.type, new Date(ctx.state.at).toJSON());
  isPoor(ctx.state.purse) && isPoor(clone(ctx.state).purse);
  const trial: Duel['state'] = clone(ctx.state);
  clone(ctx.state.bag).push({ id: String(trial.hp) });
  return { effects: [{ type: 'Player.Heal', amount }], presentation: [{ text: 'ah' }] };
};
const copy: Reaction<Duel, 'Player.Heal'> = (_, ctx) => ctx.state.bag.map((item) => ({ type: 'Bag.Add', item }));
const bag: ApplyHandlers<Duel, 'Bag'> = { 'Bag.Add': (state, { item }) => { state.bag.push(item); } };
const game = defineGame<Duel>({
  name: 'duel',
  setup: (_, options) => ({ purse: new Purse(), hp: options?.hp ?? 1, bag: [], prices: new Map(), tiles: new Uint8Array(1), at: new Date() }),
  rules: { Heal, Wait: () => ({ rejected: 'no' }), },
  apply: { ...bag, 'Player.Heal': (state, { amount }) => { state.hp += amount; } },
  reactions: { 'Player.Heal': { copy }, 'Bag.*': { cheer: ({ item }) => ({ presentation: [{ text: item.id }], commands: [{ type: 'Wait' }] }) } },
  outcome: ({ hp }) => (hp > 0 ? undefined : 'lost'),
  version: 2,
  migrate: (old: Omit<Duel['state'], 'purse'>) => ({ ...old, purse: new Purse() }),
  derives: { low: { run: (state) => [state.hp < 2], on: ['Player.Heal', 'Bag.*'] } },
});
const engine = createEngine(game, { options: { hp: 3 } });
engine.subscribe(({ effects, presentation }) => effects.map(({ effect }) => effect.type === 'Player.Heal' && effect.amount + presentation[0]!.text));
engine.restore(engine.checkpoint());
engine.fork({ seed: 1 }).dispatch(engine.moves()[0]!);
export const lost = engine.outcome === 'lost';
engine.trace.contains({ type: 'Bag.Add', item: { id: 'a' }, rest: engine.state.bag });
export const text: string | undefined = engine.dispatch({ type: 'Heal', amount: 1 }).presentation[0]?.text;
`;

const faults = {
  'an unhandled command': ["Wait: () => ({ rejected: 'no' }),", '', "'Wait' is missing"],
  'an unhandled effect': ['...bag, ', '', 'Bag.Add'],
  'an unhandled effect of a domain': ["'Bag.Add': (state, { item }) => { state.bag.push(item); }", '', 'Bag.Add'],
  'a wrong effect payload': ["'Player.Heal', amount }", "'Player.Heal', amount: 'all' }", "'string' is not assignable"],
  'a wrong command payload': ['amount: 1', 'amuont: 1', 'amuont'],
  'a derived value with no derive': [/derives: .*/, '', "'derives' is missing"],
  'a reaction to no effect': ["{ 'Player.Heal': { copy },", "{ 'Player.Hurt': { copy },", 'Player.Hurt'],
  'a reaction to no domain': ["'Bag.*': {", "'Box.*': {", 'Box.*'],
  'a wrong follow-up from a reaction': ["[{ type: 'Wait' }]", "[{ type: 'Wiat' }]", 'Wiat'],
  'wrong options': ['{ hp: 3 }', "{ hp: 'full' }", "'string' is not assignable"],
  'an outcome that cannot be': ["=== 'lost'", "=== 'drawn'", 'no overlap'],
  'an `on` list naming no effect': ["on: ['Player.Heal'", "on: ['Heal'", 'Heal'],
  'an async rule': ['Wait: () =>', 'Wait: async () =>', 'Promise'],
  'a write through ctx': ['/* rule */', 'ctx.state.hp = 1;', 'read-only'],
  'a deep write through ctx': ['/* rule */', "ctx.state.prices.get('a')!.n++;", 'read-only'],
  'a push through ctx': ['/* rule */', "ctx.state.bag.push({ id: 'a' });", "'push' does not exist"],
  'a Map write through ctx': ['/* rule */', 'ctx.state.prices.clear();', "'clear' does not exist"],
  'a typed array write through ctx': ['/* rule */', 'ctx.state.tiles[0] = 1;', 'only permits reading'],
  'a Date write through ctx': ['/* rule */', 'ctx.state.at.setTime(1);', 'Expected 0 arguments'],
  'a write to a derived value': ['/* rule */', 'ctx.derived.low[0] = true;', 'only permits reading'],
  'a write to engine.state': ['export const', 'engine.state.hp = 1; export const', 'read-only'],
};

const root = join(import.meta.dirname, '../..').replaceAll('\\', '/');
const pathOf = (name) => `${root}/test/core/${name.replace(/\W/g, '-')}.ts`;
const sources = new Map([[pathOf('sound'), sound]]);
for (const [name, [from, to]] of Object.entries(faults)) sources.set(pathOf(name), sound.replace(from, to));

const { options } = ts.parseJsonConfigFileContent(
  ts.readConfigFile(`${root}/tsconfig.json`, ts.sys.readFile).config,
  ts.sys,
  root,
);
const host = ts.createCompilerHost(options);
host.readFile = (path) => sources.get(path) ?? ts.sys.readFile(path);
const program = ts.createProgram([...sources.keys()], { ...options, types: [] }, host);
const errorsIn = (name) =>
  ts
    .getPreEmitDiagnostics(program, program.getSourceFile(pathOf(name)))
    .map(({ messageText }) => ts.flattenDiagnosticMessageText(messageText, ' '))
    .join('\n');

test('a sound game compiles', () => expect(errorsIn('sound')).toBe(''));

test.each(Object.entries(faults))('%s does not compile', (name, [, , message]) => {
  expect(errorsIn(name)).toContain(message);
});
