import { existsSync, realpathSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import type { ScenarioResult } from '../../game-host/suite.ts';
import type { MissedMutant } from '../../mutate/mutate.ts';
import { isWithin } from '../../node/find-scenarios.ts';
import { pathFrom } from '../../node/paths.ts';
import type { Place } from '../../scenario/model.ts';
import { missLines } from '../../text/miss.ts';
import { printable } from '../../values/format.ts';
import { rangesFromHere } from '../../report/unreached-text.ts';
import { wiringJson } from '../../report/wiring-text.ts';
import type { Summary } from './index.ts';
import { evidenceOf } from './mutants.ts';
import { commandsFor, failureLines, treeLines } from './terminal.ts';

export function jsonReport(summary: Summary, results: readonly ScenarioResult[]): string[] {
  const tests = results.map((result) => {
    const { name, file, game, ms, failures, trace, wrote } = result;
    const failed = failures.length > 0;
    const details = failed && { trace, tree: treeLines(result), ...commandsFor(result) };
    return { name, file, game, status: failed ? 'failed' : 'passed', ms: Math.round(ms), failures, wrote, ...details };
  });
  const coverage = summary.coverage?.map(({ game, scenarios, wiring, code }) => {
    return { game, scenarios, ...wiringJson(wiring), unreached: rangesFromHere(code.unreached, game) };
  });
  const unreached = coverage?.flatMap((each) => each.unreached);
  // The escapes that `printable` writes are JSON's own.
  return [printable(JSON.stringify({ ...summary, ms: Math.round(summary.ms), tests, coverage, unreached }))];
}

export function junitReport({ failed, ms, error, mutants }: Summary, results: readonly ScenarioResult[]): string[] {
  const cases = results.map((result) => {
    const { name, file } = result;
    const [first] = result.failures;
    const head = `    <testcase name="${xml(name)}" classname="${xml(file)}" file="${xml(file)}" time="${seconds(result.ms)}"`;
    if (!first) return `${head}/>`;
    const text = failureLines(result).map(xml).join('\n');
    const failure = `<failure type="${first.kind}" message="${xml(first.message.split('\n')[0]!)}">${text}</failure>`;
    return `${head}>\n      ${failure}\n    </testcase>`;
  });
  const missed = mutants?.missed ?? [];
  for (const mutant of missed) {
    const [name, file] = [xml(titleOf(mutant)), xml(mutant.file)];
    const failure = `<failure type="mutant" message="${xml(evidenceOf(mutant))}">${file}:${mutant.line}</failure>`;
    cases.push(`    <testcase name="${name}" classname="${file}" file="${file}">\n      ${failure}\n    </testcase>`);
  }
  if (error) cases.push(`    <testcase name="vera test" classname="vera"><error message="${xml(error)}"/></testcase>`);
  const counts = `name="vera test" tests="${cases.length}" failures="${failed + missed.length}" errors="${error ? 1 : 0}" time="${seconds(ms)}"`;
  // With no XML declaration, the report stays valid after the blank line that Electron prints first on Windows.
  return [`<testsuites ${counts}>`, `  <testsuite ${counts}>`, ...cases, '  </testsuite>', '</testsuites>'];
}

export function githubReport({ error, mutants }: Summary, results: readonly ScenarioResult[]): string[] {
  const data = (lines: string[]): string => lines.join('\n').replace(/[%\r\n]/g, encodeURIComponent);
  const property = (text: string): string => printable(text).replace(/[%:,]/g, encodeURIComponent);
  if (error) return [`::error::${data([error])}`];
  const annotation = ({ file, line }: Place, title: string, lines: string[]): string =>
    `::error file=${property(inRepository(file))},line=${line},title=${property(title)}::${data(lines)}`;
  return [
    ...results.flatMap(({ name, failures }) => failures.map((each) => annotation(each, name, missLines(each)))),
    ...(mutants?.missed ?? []).map((mutant) => annotation(mutant, titleOf(mutant), [evidenceOf(mutant)])),
  ];
}

/** GitHub looks for a file from the top of the repository, whatever the step's `working-directory`. */
function inRepository(file: string): string {
  const given = process.env.GITHUB_WORKSPACE;
  if (!given || !existsSync(given)) return file;
  const workspace = realpathSync(given);
  if (!isWithin(workspace, file)) return file;
  // The checkout may be in a folder of the workspace. A repository inside that one is a submodule.
  let top = workspace;
  for (let folder = resolve(file); isWithin(workspace, folder);) {
    folder = dirname(folder);
    if (existsSync(join(folder, '.git'))) top = folder;
  }
  return pathFrom(top, file);
}

const titleOf = ({ part, name, change }: MissedMutant): string => `Missed mutant of ${part} ${name}: ${change}`;

const seconds = (ms: number): string => (ms / 1000).toFixed(3);

/** XML has no way at all to write a control character, a lone surrogate or U+FFFE. */
function xml(text: string): string {
  return printable(text)
    .replace(/[\p{Cs}\ufffe\uffff]/gu, '\ufffd')
    .replace(/[&<>"]/g, (char) => ({ '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;' })[char]!);
}
