import * as z from 'zod';
import type { Revision } from '../../session/revise.ts';
import { parsePath } from '../../values/parse-path.ts';
import { fail } from '../../values/user-error.ts';
import type { Context } from '../context.ts';
import { branchText, briefTree, nextMoves } from '../session-text.ts';
import { command, flag, gameData, oneOf, page, tool, whole } from '../tool.ts';

const CHANGES = {
  skip: flag,
  command: command.optional().describe("In place of the step's own."),
  rolls: z.array(z.unknown()).optional().describe("A result for each of the step's rolls; null leaves one."),
  set: z.strictObject({ path: z.string(), value: z.unknown() }).optional().describe('Edit the state after the step.'),
};

export const branch = tool(
  'With no arguments, list the branches. "id" switches to one. "step" goes back to just after that step, on a new branch. ' +
    'With skip, command, rolls or set, it changes that step (default: the last) and plays the later ones again.',
  { id: whole(0), step: whole(0), ...CHANGES, ...page },
  {
    async run(context, args) {
      const { api, session } = context;
      const change = oneOf(args, 'id', 'skip', 'command', 'rolls', 'set');
      const only = oneOf(args, 'id', 'step');
      if (!change && !only)
        return session.branches.map((each) => `${each === session.current ? '*' : ' '} ${branchText(each)}`);
      if (args.page !== undefined) fail('BAD_INPUT', '"page" is only for the list of branches.');
      if (change === 'id') await api.selectBranch(branchWithId(context, args.id!));
      else context.upToDateGame();
      const step = args.step ?? context.branch.history.stepCount;
      if (!change) await api.sendAll([], step);
      const changed = change && change !== 'id' ? await api.revise(revisionOf(step, args)) : undefined;
      const tree = changed && change !== 'skip' ? await briefTree(context, changed.step) : [];
      return [`Now on ${branchText(context.branch)}.`, ...tree, ...(await nextMoves(context))];
    },
  },
);

export function branchWithId({ session: { branches } }: Context, id: number): number {
  const ids = branches.map((each) => each.id);
  return ids.includes(id) ? id : fail('BAD_INPUT', `There is no branch ${id}. There are: ${ids.join(', ')}.`);
}

function revisionOf(step: number, { command, rolls, set }: z.infer<z.ZodObject<typeof CHANGES>>): Revision {
  if (command) return { kind: 'command', step, command: gameData(command) };
  if (rolls) return { kind: 'rolls', step, rolls: gameData(rolls) };
  return set ? { kind: 'value', step, path: parsePath(set.path), value: gameData(set.value) } : { kind: 'skip', step };
}
