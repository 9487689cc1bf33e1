import type { AnyTypes, Game } from '../core/game.ts';
import { nameProblems, unknownName } from '../testing/names.ts';
import { invalid, type Place, type ScenarioFailure, type ScenarioStep } from './model.ts';

/** Each name in the steps that the game does not have. It is asked before anything runs. */
export function unknownNames(steps: readonly ScenarioStep[], game: Game<AnyTypes>): ScenarioFailure[] {
  const failures: ScenarioFailure[] = [];
  const refuse = (message: string | undefined, at: Place): void => {
    if (message) failures.push(invalid(message, at));
  };
  const rules = Object.keys(game.rules);
  const derives = Object.keys(game.derives ?? {});

  for (const { command, expect } of steps) {
    if (command && expect.error?.value.code !== 'UNKNOWN_COMMAND')
      refuse(unknownName(command.value.type, rules, 'command type'), command.at);
    for (const check of expect.effects?.value ?? []) {
      const problems = nameProblems(check, game);
      for (const part of ['effect', 'from', 'causedBy'] as const) refuse(problems[part], check.places[part]);
    }
    for (const { of, path, at } of expect.values) {
      if (of === 'derived') refuse(unknownName(path[0], derives, 'derive'), at);
      if (of === 'outcome' && !game.outcome) refuse('The game has no "outcome". Add one, or check the state.', at);
    }
  }
  return failures;
}
