import schema from '../../schemas/scenario.schema.json' with { type: 'json' };
import { formatValue } from '../values/format.ts';
import { defined, kindOf, type Fields } from '../values/kind.ts';
import { flawIn } from '../match/flaws.ts';
import { countProblem } from '../match/match-effects.ts';
import { ANY_KEY } from '../values/path.ts';
import { didYouMean } from '../values/suggest.ts';
import type { YamlValue } from './document.ts';
import type { CueCheck, EffectCheck, Expect, ValueCheck } from './model.ts';
import { dataOf, pathOf, placed, taggedOf } from './read-data.ts';

const { expect: EXPECT, effectCheck: EFFECT, error: ERROR, code: CODE } = schema.definitions;

/** What `[*]` is in a check's path, since a symbol cannot be sent to another process. */
const EACH = { each: true };

export function readExpect(yaml: YamlValue, hasCommand: boolean): Expect {
  if (yaml.value === null || (kindOf(yaml.value) === 'object' && Object.keys(yaml.value as Fields).length === 0)) {
    yaml.refuse('This "expect" is empty, so it checks nothing. Check the indentation of what follows it.');
  }
  const { ok, rejected, error, effects, presentation, state, derived, outcome } = yaml.fields(EXPECT.properties);
  const aboutCommand = rejected ?? error ?? effects ?? presentation;
  if (!hasCommand)
    aboutCommand?.refuse(`${aboutCommand.label} is about a command: put it in the step that has the "do".`);
  const [, second] = [ok, rejected?.value === false ? undefined : rejected, error].filter(Boolean);
  second?.refuse('A command ends in one way: give only one of "ok", "rejected" and "error".');

  const values = [...readValues('state', state), ...readValues('derived', derived)];
  if (outcome) values.push({ of: 'outcome', path: ['outcome'], pattern: dataOf(outcome), at: outcome.at });
  if (ok && ok.value !== true) ok.refuse('"ok" can only be true. Expect "rejected" or "error" instead.');
  return defined<Expect>({
    values,
    ok: placed(ok, () => true),
    rejected: placed(rejected, (given) => (typeof given.value === 'boolean' ? given.value : readText(given))),
    error: placed(error, readError),
    effects: placed(effects, (list) => readList(list, readEffect)),
    presentation: placed(presentation, (list) => readList(list, readCue)),
  });
}

function readText(yaml: YamlValue): unknown {
  const usage = 'the whole text, or an operator such as { contains: wall }';
  if (typeof yaml.value === 'string') return yaml.value;
  yaml.entries(usage);
  const flaw = flawIn(yaml.value, ['text']);
  return flaw ? yaml.refuse(flaw) : yaml.value;
}

function readError(yaml: YamlValue): { code?: string; message?: unknown } {
  if (yaml.value === 'none') return { code: 'none' };
  if (kindOf(yaml.value) !== 'object') return { code: readCode(yaml) };
  const { code, message } = yaml.fields(ERROR.properties);
  return { ...(code && { code: readCode(code) }), ...(message && { message: readText(message) }) };
}

function readCode(yaml: YamlValue): string {
  const code = yaml.text('an error code, such as INVARIANT');
  if (CODE.enum.includes(code)) return code;
  const hint = didYouMean(code, CODE.enum) || ` The codes are ${CODE.enum.join(', ')}.`;
  yaml.refuse(`${formatValue(code)} is not an error code that a scenario can expect.${hint}`);
}

function readList<T>(yaml: YamlValue, read: (item: YamlValue) => T): T[] {
  if (yaml.value === 'none') return [];
  if (Array.isArray(yaml.value) && yaml.value.length === 0) {
    yaml.refuse(
      `An empty list checks nothing. To say that there must be none, write ${yaml.label.slice(1, -1)}: none.`,
    );
  }
  return yaml.items('a list of patterns, or the word none').map(read);
}

function readEffect(yaml: YamlValue): EffectCheck {
  const stray = (key: string): string => (key === 'type' ? ' Write { effect: { type: … } }.' : '');
  const { effect, from, causedBy, count } = yaml.fields(EFFECT.properties, stray);
  const first =
    effect ?? from ?? causedBy ?? yaml.refuse('Say which effects to count: give "effect", "from" or "causedBy".');
  const placeOf = (named = first) => (kindOf(named.value) === 'object' ? named.child('type') : named).at;
  return {
    effect: effect ? taggedOf(effect) : {},
    ...(from && { from: from.text('the name of a rule or reaction') }),
    ...(causedBy && { causedBy: taggedOf(causedBy) }),
    ...(count && { count: readCount(count) }),
    at: yaml.at,
    places: { effect: placeOf(effect), from: placeOf(from), causedBy: placeOf(causedBy) },
  };
}

function readCue(yaml: YamlValue): CueCheck {
  const keys = kindOf(yaml.value) === 'object' ? Object.keys(yaml.value as Fields).sort() : [];
  if (keys.join() !== 'count,cue') return { cue: dataOf(yaml), at: yaml.at };
  return { cue: dataOf(yaml.child('cue')), count: readCount(yaml.child('count')), at: yaml.at };
}

function readCount(yaml: YamlValue): unknown {
  const problem = countProblem(yaml.value);
  return problem ? yaml.refuse(problem) : yaml.value;
}

function readValues(of: ValueCheck['of'], yaml: YamlValue | undefined): ValueCheck[] {
  const entries = yaml?.entries('paths and their patterns, such as { player.hp: 10 }, or it checks nothing') ?? [];
  return entries.map(([text, entry]) => {
    const path = pathOf(text, entry).map((key) => (key === ANY_KEY ? EACH : key));
    const pattern = dataOf(entry);
    const { exists, ...others } = kindOf(pattern) === 'object' ? (pattern as Fields) : {};
    const check = { of, path, pattern, at: entry.at };
    return typeof exists === 'boolean' && Object.keys(others).length === 0 ? { ...check, exists } : check;
  });
}
