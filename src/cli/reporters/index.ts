import { resolve } from 'node:path';
import type { Coverage } from '../../game-host/check-game.ts';
import type { ScenarioResult } from '../../game-host/suite.ts';
import type { MutationReport } from '../../mutate/mutate.ts';
import { assertReplaceable, type OutputKind } from '../../node/outputs.ts';
import { writeText } from '../../node/write-text.ts';
import { UserError } from '../../values/user-error.ts';
import { didYouMean } from '../../values/suggest.ts';
import { colors, print } from '../output.ts';
import { githubReport, jsonReport, junitReport } from './machine.ts';
import { resultLine, terminalReport } from './terminal.ts';

export interface Summary {
  ok: boolean;
  passed: number;
  failed: number;
  /** Not run, because of `--bail`. */
  skipped: number;
  ms: number;
  /** Why there was nothing to run. */
  error: string | undefined;
  coverage: Coverage[] | undefined;
  mutants: MutationReport | undefined;
  /** Why there are no mutants, though they were asked for. */
  notMutated: string | undefined;
}

interface Reporter {
  result(result: ScenarioResult): void;
  end(summary: Summary, results: readonly ScenarioResult[]): void;
}

const REPORTS = { terminal: terminalReport, json: jsonReport, junit: junitReport, github: githubReport };
type Name = keyof typeof REPORTS;

/** How each report is known in a file, so that it replaces no other. */
const REPORT_FILES: Record<Name, OutputKind> = {
  terminal: {
    name: 'a terminal report',
    recognises: (_, end) => /^(\d+ failed, )?\d+ passed.* in [\d.]+ s$/.test(end.slice(end.lastIndexOf('\n') + 1)),
  },
  json: {
    name: 'a JSON report',
    recognises: (start) => /^\{\s*"ok":\s*\w+,\s*"passed":\s*\d+,\s*"failed":/.test(start),
  },
  junit: {
    name: 'a JUnit report of vera test',
    recognises: (start) => /^(<\?xml[^>]*>)?\s*<testsuites name="vera test"/.test(start),
  },
  github: { name: 'a GitHub report', recognises: (start) => /^::error[ :]/.test(start) },
};

/** Each of `given` is a name, or `name=file`. Where none goes to standard output, the terminal's does. */
export function chooseReporters(given: readonly string[], json: boolean): Reporter {
  const chosen = [...new Set([...given, ...(json ? ['json'] : [])])].map((text) => {
    const [, name = '', file] = /^([^=]*)(?:=(.+))?$/.exec(text) ?? [];
    if (Object.hasOwn(REPORTS, name)) return { name: name as Name, file };
    const names = Object.keys(REPORTS);
    throw new UserError(
      `There is no reporter "${text}".${didYouMean(name, names) || ` Choose from ${names.join(', ')}.`}`,
    );
  });
  const printed = (): Name[] => chosen.filter(({ file }) => !file).map(({ name }) => name);
  if (printed().length > 1 && printed().some((name) => name === 'json' || name === 'junit')) {
    throw new UserError(
      `${printed().join(' and ')} cannot share the output. Send one to a file: --reporter junit=report.xml.`,
    );
  }
  const files = new Set<string>();
  for (const { name, file } of chosen) {
    if (!file) continue;
    assertReplaceable(file, REPORT_FILES[name]);
    if (files.has(resolve(file)))
      throw new UserError(`Two reporters cannot share ${file}. Give each a file of its own.`);
    files.add(resolve(file));
  }
  if (printed().every((name) => name === 'github')) chosen.unshift({ name: 'terminal', file: undefined });
  if (given.length === 0 && !json && process.env.GITHUB_ACTIONS === 'true')
    chosen.push({ name: 'github', file: undefined });
  const live = printed().includes('terminal');

  return {
    result: (result) => void (live && print(resultLine(result, colors))),
    end(summary, results) {
      for (const { name, file } of chosen) {
        const lines = REPORTS[name](summary, results, file ? undefined : colors);
        if (file) writeText(file, `${lines.join('\n')}\n`);
        else for (const line of lines) print(line);
      }
    },
  };
}
