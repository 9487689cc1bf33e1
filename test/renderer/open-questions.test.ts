import { expect, onTestFinished, test, vi } from 'vitest';
import { OpenQuestions } from '../../renderer/state/open-questions.ts';

test('answers wait for one another, but not for a slow one, and a failure stays with its question', async () => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const questions = new OpenQuestions();
  const shown: string[] = [];
  const ask = (name: string, ms: number) => {
    const answer = new Promise<string>((resolve, reject) => setTimeout(name === 'fails' ? reject : resolve, ms, name));
    void questions.together(answer, 20).then(
      (value) => shown.push(value),
      (error) => shown.push(`error: ${error}`),
    );
  };
  const after = async (ms: number) => (await vi.advanceTimersByTimeAsync(ms), shown.splice(0).sort());

  ask('first', 2);
  ask('fails', 4);
  ask('last', 8);
  expect(await after(7)).toEqual([]);
  expect(await after(1)).toEqual(['error: fails', 'first', 'last']);
  ask('quick', 2);
  ask('slow', 500);
  expect(await after(10)).toEqual([]);
  ask('asked later', 2);
  expect(await after(9)).toEqual([]);
  expect(await after(1)).toEqual(['asked later', 'quick']);
  expect(await after(480)).toEqual(['slow']);
});
