import schema from '../../schemas/scenario.schema.json' with { type: 'json' };
import { formatValue } from '../values/format.ts';
import { defined } from '../values/kind.ts';
import { ANY_KEY } from '../values/path.ts';
import { SEED_RANGE, toSeed } from '../values/seed.ts';
import { didYouMean } from '../values/suggest.ts';
import { isTagged, type Tagged } from '../values/tagged.ts';
import type { Property } from '../sandbox/verify.ts';
import { readDocument, type YamlValue } from './document.ts';
import { isDoubtful } from './edits.ts';
import type { Scenario, ScenarioStep, Write } from './model.ts';
import { dataOf, pathOf, placed, taggedOf } from './read-data.ts';
import { readExpect } from './read-expect.ts';

// The keys come from the schema that editors use, so that the two cannot drift apart.
const { step: STEP, expect: EXPECT } = schema.definitions;
const ENDING = /(\.scenario)?\.(ya?ml|json)$/i;

/** Reads a scenario's text, and refuses all that is wrong whatever the game. Throws a `ScenarioError`. */
export function readScenario(text: string, file: string): Scenario {
  const root = readDocument(text, file);
  const fields = root.fields(schema.properties, (key) =>
    key in STEP.properties ? ' Put it in one of the "steps".' : '',
  );
  const stem = stemOf(file);
  return {
    name: typeof fields.name?.value === 'number' ? String(fields.name.value) : (fields.name?.text('some text') ?? stem),
    file,
    steps: fields.steps?.items('a list of at least one step, or the scenario checks nothing').map(readStep) ?? [],
    verify: fields.verify?.items('a list such as [determinism, resume]').map(readVerify) ?? [],
    game: placed(fields.game, (yaml) => yaml.text('the path of a game module')),
    extends: placed(fields.extends, (yaml) => yaml.text('the path of one scenario')),
    seed: placed(fields.seed, (yaml) => toSeed(yaml.value) ?? yaml.needs(`${SEED_RANGE}, written out in digits`)),
    options: placed(fields.options, dataOf),
    from: placed(fields.from, (yaml) => yaml.text('the path of a save')),
    golden: placed(fields.golden, (yaml) => readGolden(yaml, stem)),
  };
}

/** A scenario file's name, without its folder and ending. */
export function stemOf(file: string): string {
  return file.replace(/.*[\\/]/, '').replace(ENDING, '');
}

/** Whether a scenario has a check of its own. Those of the scenario that it extends are that one's. */
export function checksSomething({ steps, verify, golden }: Scenario): boolean {
  const expects = steps.some(({ expect: { values, ...others } }) => values.length + Object.keys(others).length > 0);
  return expects || verify.length > 0 || golden !== undefined;
}

function readGolden(yaml: YamlValue, stem: string): string {
  if (yaml.value === true) return `${stem}.vera.jsonl`;
  // `--update` writes to this path, so it must never be able to name another kind of file.
  const usage = 'true, or a path that ends in .vera.jsonl';
  return /\.vera\.jsonl(\.gz)?$/.test(yaml.text(usage)) ? (yaml.value as string) : yaml.needs(usage);
}

function readVerify(yaml: YamlValue): Scenario['verify'][number] {
  const known = schema.properties.verify.items.enum;
  const name = yaml.text(known.join(' or '));
  if (known.includes(name)) return { value: name as Property, at: yaml.at };
  yaml.refuse(`Cannot verify ${formatValue(name)}.${didYouMean(name, known) || ` Choose from ${known.join(', ')}.`}`);
}

function readStep(yaml: YamlValue): ScenarioStep {
  const fields = yaml.fields(STEP.properties, (key) => (key in EXPECT.properties ? ' Put it under "expect".' : ''));
  const keys = Object.keys(fields);
  const writes = keys.flatMap((key) => (isWrite(key) ? readWrites(key, fields[key]!) : []));
  const late = fields.do && keys.slice(keys.indexOf('do')).find(isWrite);
  if (late) fields[late]!.refuse(`"${late}" runs before "do". Write it first, or start a new step with it.`);

  const expect = fields.expect ? readExpect(fields.expect, !!fields.do) : { values: [] };
  const command = fields.do && { value: readCommand(fields.do), at: fields.do.child('type').at };
  if (!command) fields.rolls?.refuse('These rolls are never drawn: put them in the step that has the "do".');
  return defined({ at: yaml.at, writes, expect, command, rolls: placed(fields.rolls, readRolls) });
}

function readCommand(yaml: YamlValue): Tagged {
  const command = taggedOf(yaml);
  if (isTagged(command)) return command;
  yaml.refuse(`The command has no "type".${didYouMean('type', Object.keys(command)) && ' Check its spelling.'}`);
}

function readRolls(yaml: YamlValue): unknown[] {
  const rolls = yaml.items('a list of results, such as [20]').map(dataOf);
  return rolls.every((roll) => roll === null) ? yaml.refuse('These rolls force nothing.') : rolls;
}

function isWrite(key: string): key is Write['op'] {
  return key === 'set' || key === 'insert' || key === 'remove';
}

function readWrites(op: Write['op'], yaml: YamlValue): Write[] {
  const entries: [string, YamlValue][] =
    op === 'remove'
      ? yaml.items('a list of paths').map((item) => [item.text('a path'), item])
      : yaml.entries('paths and their values, such as { player.hp: 1 }');
  return entries.map(([text, entry]) => {
    const path = pathOf(text, entry);
    if (path.includes(ANY_KEY)) entry.refuse(`"${op}" takes one place, so it cannot have [*].`);
    const words = op === 'remove' ? [] : entry.words().filter(({ text }) => isDoubtful(text));
    return { op, path, words, value: op === 'remove' ? undefined : dataOf(entry), at: entry.at };
  });
}
