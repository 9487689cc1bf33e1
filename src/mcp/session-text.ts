// The parts that several answers share.
import type { Printed } from '../game-client/protocol.ts';
import { ON_A_LINE, shortened } from '../report/check.ts';
import { moveLine } from '../report/questions.ts';
import { unmetLines } from '../report/step.ts';
import type { Branch } from '../session/branch.ts';
import type { Session } from '../session/session.ts';
import { errorLines, PLAIN, stepLines } from '../text/step.ts';
import { describeHeader } from '../trace/describe.ts';
import type { PlacedStep } from '../trace/entries.ts';
import { stringify } from '../values/encode.ts';
import { formatValue, printable } from '../values/format.ts';
import { counted } from '../values/plural.ts';
import { applyingCode, failingCode } from './code.ts';
import type { Context } from './context.ts';
import { excerpt } from './pages.ts';

const TREE_ROOM = 2000;
const FAILURE_ROOM = 700;
const MOVES_ROOM = 600;
/** In a tree that is only part of an answer: the changes of one effect, and the effects where one of them matters most. */
export const MOST_CHANGES = 10;
export const MOST_EFFECTS = 6;
const LONGEST = 200;

export function branchText({ id, name, history }: Branch): string {
  const failure = history.firstFailure ? `, of which step ${history.firstFailure} fails` : '';
  return `branch ${id} ${formatValue(name)}, ${counted(history.stepCount, 'step')}${failure}`;
}

export function openedText({ current }: Session): string {
  return `${describeHeader(current.history.header)}; ${branchText(current)}.`;
}

export function printedText({ text, step }: Printed): string {
  return `game${step === undefined ? '' : `, step ${step}`}: ${text.length > LONGEST ? `${text.slice(0, LONGEST)}…` : text}`;
}

export function titleOf({ history }: Branch, step: number): string {
  const [title] = stepLines(history.placed(step));
  return title!;
}

/** A step of the current branch. One that hung has the line that it was seen at, which a trace does not hold. */
export function placedStep({ session, branch: { history } }: Context, number: number): PlacedStep {
  const step = history.step(number);
  const error = session.hangAt(history, number);
  return history.placed(number, error ? { ...step, error } : step);
}

/**
 * A step's tree, as one part of an answer. A long one is narrowed to `effect`, or to the effect at which it failed. How
 * the step failed, and the code there, follow even if the tree is cut.
 */
export async function briefTree(context: Context, number: number, effect?: number): Promise<string[]> {
  if (number === 0) return [];
  const whole = placedStep(context, number);
  const step = { ...whole.step };
  if (step.error) step.error = { ...step.error, chain: shortened(step.error.chain) };
  const blamed = step.error?.effect === undefined ? undefined : whole.firstEffect + step.error.effect;
  const focus = effect ?? blamed;
  const remedy = `"show" has all of step ${number}.`;
  const only = focus !== undefined && step.effects.length > MOST_EFFECTS && new Set([focus - whole.firstEffect]);
  const lines = stepLines({ ...whole, step, ...(only && { only }) }, { mostChanges: MOST_CHANGES });
  const tree = await excerpt(lines, TREE_ROOM, remedy);
  const error = step.error && tree.at(-1)!.endsWith(remedy) ? errorLines(step.error) : [];
  const failure = await excerpt([...error, ...unmetLines(step, PLAIN)], FAILURE_ROOM, remedy);
  const code = step.error?.code ?? '';
  return [
    ...tree,
    ...(only ? [`… only the way to #${focus}, of ${counted(step.effects.length, 'effect')}. ${remedy}`] : []),
    ...failure,
    ...(ON_A_LINE.includes(code) ? await failingCode(context, number) : []),
    ...(code === 'INVARIANT' && blamed !== undefined ? await applyingCode(context, blamed) : []),
  ];
}

/** A move's label as an answer lists it, and as "send" looks for it. */
export const listedLabel = (label = ''): string => printable(label).trim();

/** The outcome and the moves at the end of the current branch, so that playing takes one call for each move. */
export async function nextMoves(context: Context): Promise<string[]> {
  const { session, branch } = context;
  const client = session.game?.client;
  if (!client) return [];
  const { history } = branch;
  const scene = await client.queries.scene(history, { step: history.stepCount }, false);
  const { outcome = null, moves, moveCount } = scene;
  const problems = [scene.outcomeProblem, scene.movesProblem].flatMap((problem) =>
    problem ? context.describe(problem) : [],
  );
  // A label is enough to send a move by, unless another move has it too.
  const labels = moves.map(({ label }) => listedLabel(label));
  const lines = moves.map((move, i) =>
    labels[i] && labels.indexOf(labels[i]) === labels.lastIndexOf(labels[i])
      ? labels[i]
      : moveLine(move, stringify(move.command), { client, colors: PLAIN }),
  );
  return [
    ...(outcome === null ? [] : [`Outcome: ${formatValue(outcome, LONGEST)}`]),
    ...(client.outline.hasMoves && !scene.movesProblem
      ? [`${counted(moveCount, 'move')}${moveCount > 0 ? ':' : '.'}`]
      : []),
    ...(await excerpt([...problems, ...lines], MOVES_ROOM, '"moves" has them all.')),
  ];
}
