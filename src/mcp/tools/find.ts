import * as z from 'zod';
import { foundText } from '../../report/check.ts';
import { commandLines } from '../../report/command-lines.ts';
import { PLAIN } from '../../text/step.ts';
import { branchText, briefTree } from '../session-text.ts';
import { tool, whole } from '../tool.ts';
import { game, useGame } from './check.ts';

const MOST_COMMAND_LINES = 12;

export const find = tool(
  'Search on from the current branch for a short play that reaches a situation, and make it the current branch.',
  {
    condition: z
      .string()
      .describe('A filter as in "show", such as hero.hp<5 or reaction:slay, or FILE:LINE for a line that must run.'),
    after: whole(0).describe('Search from this step. Default: the last.'),
    game,
  },
  {
    async run(context, { condition, after, game }) {
      await useGame(context, game);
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
      return [...head, now, ...(await briefTree(context, cursor.step, hit?.cursor.effect))];
    },
  },
);
