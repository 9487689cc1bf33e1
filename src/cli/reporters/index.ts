import { dirname, join, resolve } from 'node:path';
import type { Coverage } from '../../game-host/scenario-coverage.ts';
import type { ScenarioResult } from '../../game-host/suite.ts';
import type { MutationReport } from '../../mutate/mutate.ts';
import { assertReplaceable, type OutputKind } from '../../node/outputs.ts';
import { hideFromGit, writeText } from '../../node/write-text.ts';
import { UserError } from '../../values/user-error.ts';
import { didYouMean } from '../../values/suggest.ts';
import { colors, print, printNote } from '../output.ts';
import { LCOV_TEST_NAME, lcovReport } from './lcov.ts';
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
  /** The file that the coverage is written to. */
  lcov?: string | undefined;
  mutants: MutationReport | undefined;
  /** Why there are no mutants, though they were asked for. */
  notMutated: string | undefined;
}

interface Reporter {
  /** Coverage was asked for, by its option or by the `lcov` reporter. */
  needsCoverage: boolean;
  result(result: ScenarioResult): void;
  end(summary: Summary, results: readonly ScenarioResult[]): void;
}

export interface ReporterFlags {
  reporter?: string[];
  json?: boolean;
  coverage?: boolean;
}

const DEFAULT_LCOV = join('.vera', 'lcov.info');

const REPORTS = {
  terminal: terminalReport,
  json: jsonReport,
  junit: junitReport,
  github: githubReport,
  lcov: lcovReport,
};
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
  lcov: { name: 'an lcov report of vera test', recognises: (start) => start.startsWith(LCOV_TEST_NAME) },
};

/** Each of `given` is a name, or `name=file`. Where none goes to standard output, the terminal's does. */
export function chooseReporters({ reporter: given = [], json, coverage }: ReporterFlags): Reporter {
  const chosen = [...new Set([...given, ...(json ? ['json'] : [])])].map((text) => {
    const [, name = '', file] = /^([^=]*)(?:=(.+))?$/.exec(text) ?? [];
    if (Object.hasOwn(REPORTS, name)) return { name: name as Name, file };
    const names = Object.keys(REPORTS);
    throw new UserError(
      `There is no reporter "${text}".${didYouMean(name, names) || ` Choose from ${names.join(', ')}.`}`,
    );
  });
  const printed = (): Name[] => chosen.filter(({ file }) => !file).map(({ name }) => name);
  if (printed().length > 1 && printed().some((name) => name !== 'terminal' && name !== 'github')) {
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
  const lcov = chosen.find(({ name }) => name === 'lcov');
  const live = printed().includes('terminal');

  return {
    needsCoverage: !!coverage || !!lcov,
    result: (result) => void (live && print(resultLine(result, colors))),
    end(given, results) {
      const summary = { ...given, lcov: lcov ? lcov.file : given.coverage && writeDefaultLcov(given) };
      for (const { name, file } of chosen) {
        const lines = REPORTS[name](summary, results, file ? undefined : colors);
        if (file) writeLines(file, lines);
        else for (const line of lines) print(line);
      }
    },
  };
}

function writeLines(file: string, lines: string[]): void {
  writeText(file, `${lines.join('\n')}\n`);
}

/** Nobody named this file, so a folder that cannot be written fails no test. */
function writeDefaultLcov(summary: Summary): string | undefined {
  try {
    assertReplaceable(DEFAULT_LCOV, REPORT_FILES.lcov);
    writeLines(DEFAULT_LCOV, lcovReport(summary));
    hideFromGit(dirname(DEFAULT_LCOV));
    return DEFAULT_LCOV;
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    printNote(`${error.message} To write lcov elsewhere, give --reporter lcov=FILE.`);
    return undefined;
  }
}
