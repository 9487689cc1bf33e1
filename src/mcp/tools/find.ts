import * as z from 'zod';
import { foundText } from '../../report/check.ts';
import { commandLines } from '../../report/command-lines.ts';
import { PLAIN } from '../../text/step.ts';
import { makingCode } from '../code.ts';
import { branchText, briefTree } from '../session-text.ts';
import { oneOf, seed, tool, whole } from '../tool.ts';
import { game, useGame } from './check.ts';

const MOST_COMMAND_LINES = 12;

export const find = tool(
  'Search on from the current branch for a short play that reaches a situation, and make it the current branch. Gives the effect that got there, with the lines that made it.',
  {
    condition: z
      .string()
      .describe('A filter as in "show", such as hero.hp<5 or reaction:slay, or FILE:LINE for a line that must run.'),
    after: whole(0).describe('Search from this step. Default: the last.'),
    seed: seed.describe('Search from the start of a new run with this seed.'),
    game,
  },
  {
    async run(context, args) {
      const { condition, after, game, seed } = args;
      oneOf(args, 'after', 'seed');
      await useGame(context, game);
      if (seed !== undefined) await context.api.restart(String(seed));
      const result = await context.api.findPlay(condition, after);
      const { commands, notes, cursor } = result;
      const head = [
        foundText(result, condition, undefined, PLAIN),
        ...commandLines(commands, PLAIN, MOST_COMMAND_LINES).map((line) => `  ${line}`),
        ...notes,
      ];
      const now = `Now on ${branchText(context.branch)}.`;
      if (commands.length === 0) return [...head, now];
      const hit = await context.api.nextBreak(context.branch.id, { step: cursor.step - 1 }, 1, [condition]);
      const effect = hit?.cursor.effect;
      const code = effect === undefined ? [] : await makingCode(context, effect);
      return [...head, now, ...(await briefTree(context, cursor.step, effect)), ...code];
    },
  },
);
