import * as z from 'zod';
import { isGameFile } from '../../node/file-kinds.ts';
import { moveLine } from '../../report/questions.ts';
import { openPath, type Opening } from '../../server/opening.ts';
import { PLAIN } from '../../text/step.ts';
import { stringify } from '../../values/encode.ts';
import { formatValue } from '../../values/format.ts';
import { parseSeed } from '../../values/seed.ts';
import { didYouMean } from '../../values/suggest.ts';
import type { Tagged } from '../../values/tagged.ts';
import { fail, problemOf, UserError } from '../../values/user-error.ts';
import { plainFile, type Context } from '../context.ts';
import { excerpt } from '../pages.ts';
import { branchText, briefTree, listedLabel, nextMoves, openedText, titleOf } from '../session-text.ts';
import { command, flag, gameData, oneOf, page, seed, text, tool, whole } from '../tool.ts';
import { whyText } from './values.ts';

const TITLES_ROOM = 500;

export const open = tool(
  'Open a game module, a trace, a save or a scenario, in place of what is open. Gives the step that fails, or else the moves.',
  {
    path: z.string(),
    seed: seed.describe('For a game. Default 0.'),
    options: z.unknown().optional().describe("For a game's setup."),
    game: text.describe('For a trace or a save: the game module, to play on or see lines.'),
    why: text.describe('A path of the state. Gives what "why" says of it, with its lines, in place of the moves.'),
  },
  {
    replacesSession: true,
    async run(context, { path, seed, options, game, why }) {
      if (isGameFile(path) && game !== undefined)
        fail('BAD_INPUT', '"game" goes with a trace or a save, and "path" is a game.');
      if (!isGameFile(path) && (seed !== undefined || options !== undefined))
        fail('BAD_INPUT', '"seed" and "options" go with a game. A trace, a save or a scenario has its own start.');
      const start = { seed: parseSeed(String(seed ?? 0)), options: gameData(options) };
      await openWhole(context, { path, start, ...(game !== undefined && { game }) });
      if (why !== undefined) return [openedText(context.session), ...(await whyAfterOpening(context, why))];
      const { firstFailure } = context.branch.history;
      return [
        openedText(context.session),
        ...(await (firstFailure ? briefTree(context, firstFailure) : nextMoves(context))),
      ];
    },
  },
);

/** The file is open by now, so a path that is not there must not read as a failure to open it. */
async function whyAfterOpening(context: Context, path: string): Promise<string[]> {
  try {
    return [...(await whyText(context, { path, lines: context.session.game !== undefined }))];
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    return [context.describe(error.problem), 'It is open all the same, so ask "why" next.'];
  }
}

/** A window shows a long trace as it comes. An answer about a part would pass for one about the whole. */
export async function openWhole(context: Context, opening: Opening): Promise<void> {
  const { workspace } = context;
  const before = workspace.session;
  try {
    await openPath(workspace, { ...opening, path: plainFile(opening.path) });
  } catch (error) {
    if (!before || workspace.session !== before) throw error;
    const problem = problemOf(error);
    fail('BAD_INPUT', `${context.describe(problem)}\n${before.opened.path} is still open.`);
  } finally {
    await workspace.session?.current.loading;
  }
}

export const send = tool(
  "Send a move, a command, or several up to the first that fails. Gives the last step's tree of effects and changes, and the next moves.",
  {
    move: text.describe('The label of a move on offer, as an answer listed it.'),
    command: command.optional(),
    commands: z.array(command).min(1).optional(),
    after: whole(0).describe('Go back to this step first, on a new branch.'),
    quiet: flag.describe('Leave out the tree, unless the step fails.'),
  },
  {
    async run(context, args) {
      if (!oneOf(args, 'move', 'command', 'commands'))
        fail('BAD_INPUT', 'Give a "command", as in {"command":{"type":"EndTurn"}}, or the label of a "move".');
      const types = context.upToDateGame().client.outline.commands.map(({ type }) => type);
      const commands =
        args.move === undefined
          ? gameData(args.commands ?? [args.command!])
          : [await commandLabelled(context, args.move, args.after)];
      // A misspelt type would otherwise stay in the branch, as a failed step.
      for (const { type } of commands)
        if (!types.includes(type))
          fail(
            'BAD_INPUT',
            `The game has no command ${formatValue(type)}, so nothing was sent.${didYouMean(type, types) || ` It has: ${types.join(', ')}.`}`,
          );
      const from = context.branch;
      const first = (args.after ?? from.history.stepCount) + 1;
      const { step: last } = await context.api.sendAll(commands, args.after);
      const { branch } = context;
      const unsent = commands.length - (last - first + 1);
      const failed = branch.history.failed(last);
      // Of the steps on the way, only those that did nothing are news.
      const rejected = function* (): Generator<string> {
        for (let step = first; step < last; step++)
          if (branch.history.step(step).rejected !== undefined) yield titleOf(branch, step);
      };
      const played = [
        ...(await excerpt(rejected(), TITLES_ROOM, '"show" lists them with the filter is:rejected.')),
        ...(args.quiet && !failed ? [titleOf(branch, last)] : await briefTree(context, last)),
        ...(unsent > 0 ? [`Not sent: the last ${unsent} of ${commands.length} commands.`] : []),
      ];
      if (failed) {
        const remedy = `If the command is at fault, send another with "after": ${last - 1}.`;
        fail('BAD_INPUT', [...played, remedy].join('\n'));
      }
      return [...(branch === from ? [] : [`Now on ${branchText(branch)}.`]), ...played, ...(await nextMoves(context))];
    },
  },
);

async function commandLabelled({ api, branch, game }: Context, label: string, after?: number): Promise<Tagged> {
  if (!game.client.outline.hasMoves) fail('BAD_INPUT', 'The game has no "moves". Give a "command".');
  const offered = await api.moves(branch.id, after ?? branch.history.stepCount);
  const labels = offered.map((move) => listedLabel(move.label));
  const [first, ...others] = offered.filter((move, i) => move.label !== undefined && labels[i] === listedLabel(label));
  if (first && others.length === 0) return first.command;
  const reason = first
    ? `${others.length + 1} moves have the label ${formatValue(label)}, so nothing was sent. Give the "command" of one.`
    : `No move on offer has the label ${formatValue(label)}, so nothing was sent.${didYouMean(label, labels)}`;
  return fail('BAD_INPUT', `${reason} "moves" lists them.`);
}

export const moves = tool(
  'List the commands that the game offers, as JSON for "send". For a game with no moves, its command types and their schemas.',
  { step: whole(0), ...page },
  {
    readOnly: true,
    async run({ game: { client }, branch, api }, { step = branch.history.stepCount }) {
      const { hasMoves, commands } = client.outline;
      if (!hasMoves) return ['The game has no "moves". Its commands:', ...commands.map(stringify)];
      const offered = await api.moves(branch.id, step);
      if (offered.length === 0) return [`The game offers no move after step ${step}.`];
      return offered.map((move) => moveLine(move, stringify(move.command), { client, colors: PLAIN }));
    },
  },
);
