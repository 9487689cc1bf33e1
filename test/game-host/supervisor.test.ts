import { expect, test } from 'vitest';
import { Supervisor } from '../../src/game-client/supervisor.ts';
import { UserError } from '../../src/values/user-error.ts';

const BUNDLE = { entry: 'game.ts' };

/** A supervisor of stand-in processes, and a log of what each was asked. */
function supervised() {
  const log: string[] = [];
  let started = 0;
  const supervisor = new Supervisor(() => {
    const id = ++started;
    const process = {
      id,
      call: { load: async () => void log.push(`${id} load`) },
      stop: async () => void (process.death = { code: 'CANCELLED' }),
    };
    return process;
  });
  /** A job that ends the processes with these numbers. */
  const run = (name: string, ...fatalIn: number[]) =>
    supervisor.run(BUNDLE, async (process) => {
      log.push(`${process.id} ${name}`);
      if (fatalIn.includes(process.id)) throw new UserError((process.death = { code: 'CRASH', message: name }));
    });
  return { supervisor, log, run };
}

test('a job is not blamed for a death that earlier work may have caused', async () => {
  const { log, run } = supervised();
  await run('a');
  await run('b', 1);
  expect(log).toEqual(['1 load', '1 a', '1 b', '2 load', '2 b']);
});

test('a job that ends a new process is blamed at once, and the next job gets another', async () => {
  const { log, run } = supervised();
  await run('a');
  await expect(run('b', 1, 2, 3)).rejects.toThrow('b');
  await run('c');
  expect(log.slice(2)).toEqual(['1 b', '2 load', '2 b', '3 load', '3 c']);
});

test('no process starts after it has closed', async () => {
  const { supervisor, log, run } = supervised();
  await supervisor.close();
  await expect(run('a')).rejects.toMatchObject({ problem: { code: 'CANCELLED' } });
  expect(log).toEqual([]);
});
