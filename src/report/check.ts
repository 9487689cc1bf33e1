// The parts of a check's report. `given` tells how the games began, as in `, --from a.save.json`.
import type { Report } from '../check/check.ts';
import type { FindResult } from '../check/find/find.ts';
import type { Finding } from '../check/repro/repro.ts';
import type { Colors } from '../text/step.ts';
import { printable } from '../values/format.ts';
import { commandLines } from './command-lines.ts';
import { describeProblem } from './problem.ts';
import { tallied } from './wiring-text.ts';

const MOST_LINKS = 14;
const MOST_COMMAND_LINES = 12;

/** These errors come of one line of the game's code, so the values on the way there say the most. */
export const ON_A_LINE = ['GAME_THREW', 'IMPURE', 'BAD_VALUE', 'BAD_ROLL'];

export function playedText({ game, seed, runs, commands, searched }: Report, given: string, { bold }: Colors): string {
  const search = searched > 0 ? `, and ${searched.toLocaleString('en')} in a search` : '';
  return `${bold(printable(game))}, seed ${seed}${given}: ${tallied(commands, 'command')} in ${tallied(runs, 'game')}${search}`;
}

/** The play that the wiring rests on. */
export function basisOf({ searched, scenarios }: Report): string {
  const sources = ['random play', searched > 0 && 'search', scenarios > 0 && tallied(scenarios, 'scenario')];
  return new Intl.ListFormat('en-GB').format(sources.filter((source) => source !== false));
}

export function faultText(fault: Finding, number: number, module: string, { red, bold }: Colors): string {
  const lines = describeProblem({ ...fault, chain: shortened(fault.chain) }, module).split('\n');
  return `${red(bold(`Fault ${number}.`))} ${lines.map(printable).join('\n')}`;
}

/** The game that shows a fault. */
export function reproLines({ seed, commands, reproduced }: Finding, given: string, colors: Colors): string[] {
  const shrunk = reproduced ? '' : ', which did not show it again when played alone';
  return [
    `  with seed ${seed}${given} and ${tallied(commands.length, 'command')}${shrunk}`,
    ...commandLines(commands, colors, MOST_COMMAND_LINES).map((line) => `    ${line}`),
  ];
}

export function verdictText({ ok, faults, unwired }: Report, { green, red }: Colors): string {
  if (ok) return green('No faults, and nothing unwired.');
  return red(`${tallied(faults.length, 'fault')}, ${tallied(unwired.length, 'unwired part')}.`);
}

/** How a search ended. One that went on from a step has no `seed` to tell. */
export function foundText(
  { found, commands, searched }: Omit<FindResult, 'trace'>,
  condition: string,
  seed: string | undefined,
  { bold }: Colors,
): string {
  const goal = bold(printable(condition));
  if (!found)
    return `No play was found that reaches ${goal}, in ${tallied(searched, 'command')}. That does not prove that there is none.`;
  if (commands.length === 0) return `${goal} holds ${seed ? `at the start, with seed ${seed}` : 'there already'}.`;
  return `${goal} is reached with ${seed ? `seed ${seed} and ` : ''}${tallied(commands.length, 'command')}:`;
}

/** A runaway's chain repeats itself for lines on end. */
export function shortened(chain: Finding['chain']): Finding['chain'] {
  return chain.length > MOST_LINKS ? chain.toSpliced(6, chain.length - 10, { kind: 'and', name: 'so on' }) : chain;
}
