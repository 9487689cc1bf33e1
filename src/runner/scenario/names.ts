import type { AnyTypes, Game } from '../../core/game.ts';
import { formatValue } from '../../values/format.ts';
import { didYouMean } from '../../values/suggest.ts';
import type { EffectCheck, Failure, Place, ScenarioStep } from './model.ts';

/** Each name in the steps that the game does not have. It is asked before anything runs. */
export function unknownNames(steps: readonly ScenarioStep[], game: Game<AnyTypes>): Failure[] {
  const failures: Failure[] = [];
  const refuse = (message: string, at: Place): void => void failures.push({ kind: 'invalid', message, ...at });
  const known = (name: unknown, names: string[], what: string, at: Place): boolean => {
    if (name === undefined || names.includes(name as string)) return true;
    const hint = didYouMean(String(name), names) || ` It has ${formatValue(names, 200)}.`;
    refuse(`The game has no ${what} ${formatValue(name)}.${hint}`, at);
    return false;
  };

  const rules = Object.keys(game.rules);
  const effects = Object.keys(game.apply);
  const derives = Object.keys(game.derives ?? {});
  const reactionsTo = (type: string): string[] => Object.keys(game.reactions?.[type] ?? {});
  const sources = [...new Set([...rules, ...Object.keys(game.reactions ?? {}).flatMap(reactionsTo)])];

  const checkEffect = ({ effect, from, causedBy, places }: EffectCheck): void => {
    known(effect.type, effects, 'effect type', places.effect);
    const source = known(from, sources, 'rule or reaction', places.from);
    const cause = causedBy?.type as string | undefined;
    if (!known(cause, effects, 'effect type', places.causedBy) || !source || !from || !cause) return;
    if (reactionsTo(cause).includes(from)) return;
    const triggers = effects.filter((type) => reactionsTo(type).includes(from));
    const truth = triggers.length > 0 ? `it reacts to ${triggers.join(' and ')}` : 'it is a rule';
    refuse(
      `Nothing from ${from} can be caused by ${cause}: ${truth}. "causedBy" is the direct trigger.`,
      places.causedBy,
    );
  };

  for (const { command, expect } of steps) {
    if (command && expect.error?.value.code !== 'UNKNOWN_COMMAND')
      known(command.value.type, rules, 'command type', command.at);
    expect.effects?.value.forEach(checkEffect);
    for (const { of, path, at } of expect.values) if (of === 'derived') known(path[0], derives, 'derive', at);
  }
  return failures;
}
