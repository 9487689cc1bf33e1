import { cursorFor } from '../queries/index.ts';
import { QUESTIONS } from '../report/questions.ts';
import { UserError } from '../values/user-error.ts';
import { didYouMean } from '../values/suggest.ts';
import type { AskFlags } from './ask-code.ts';
import { colors } from './output.ts';
import { withTraceAndGame } from './trace-and-game.ts';
import { printAnswer } from './traces.ts';

export async function ask(trace: string, question: string, path: string | undefined, flags: AskFlags): Promise<void> {
  const known = [...Object.keys(QUESTIONS), 'lines', 'hits'];
  if (!known.includes(question))
    throw new UserError(`Ask for one of: ${known.join(', ')}.${didYouMean(question, known)}`);
  for (const [option, owner] of Object.entries({ call: 'lines', stop: 'lines', eval: 'hits' }))
    if (option in flags && question !== owner) throw new UserError(`Only "${owner}" takes --${option}.`);
  if (question === 'lines' || question === 'hits')
    return (await import('./ask-code.ts')).askCode(trace, question, path, flags);
  if (path !== undefined && question !== 'derived')
    throw new UserError('Only "derived", "lines" and "hits" take a path.');
  return withTraceAndGame(trace, flags, async (history, client) => {
    const at = cursorFor(history, { ...flags, undone: flags.effect !== undefined });
    const [value, lines] = await QUESTIONS[question]!({ client, history, at, path, colors });
    await printAnswer(flags, [value], () => lines);
  });
}
