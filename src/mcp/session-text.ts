// The parts that several answers share.
import type { Printed } from '../game-client/protocol.ts';
import { moveLine } from '../report/questions.ts';
import { unmetLines } from '../report/step.ts';
import type { Branch } from '../session/branch.ts';
import type { Session } from '../session/session.ts';
import { errorLines, PLAIN, stepLines } from '../text/step.ts';
import { describeHeader } from '../trace/describe.ts';
import type { PlacedStep } from '../trace/entries.ts';
import { stringify } from '../values/encode.ts';
import { formatValue } from '../values/format.ts';
import { counted } from '../values/plural.ts';
import type { Context } from './context.ts';
import { excerpt } from './pages.ts';

const TREE_ROOM = 2000;
const FAILURE_ROOM = 700;
const MOVES_ROOM = 600;
const MOST_CHANGES = 10;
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

/** A step's tree, as one part of an answer. How the step failed is kept even if the tree is cut. */
export async function briefTree(context: Context, number: number, room = TREE_ROOM): Promise<string[]> {
  if (number === 0) return [];
  const placed = placedStep(context, number);
  const { step } = placed;
  const remedy = `"show" has all of step ${number}.`;
  const tree = await excerpt(stepLines(placed, { mostChanges: MOST_CHANGES }), room, remedy);
  const error = step.error && tree.at(-1)!.endsWith(remedy) ? errorLines(step.error) : [];
  return [...tree, ...(await excerpt([...error, ...unmetLines(step, PLAIN)], FAILURE_ROOM, remedy))];
}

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
  const lines = moves.map((move) => moveLine(move, stringify(move.command), { client, colors: PLAIN }));
  return [
    ...(outcome === null ? [] : [`Outcome: ${formatValue(outcome, LONGEST)}`]),
    ...(client.outline.hasMoves && !scene.movesProblem
      ? [`${counted(moveCount, 'move')}${moveCount > 0 ? ':' : '.'}`]
      : []),
    ...(await excerpt([...problems, ...lines], MOVES_ROOM, '"moves" has them all.')),
  ];
}
