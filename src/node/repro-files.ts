import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join, relative, resolve, sep } from 'node:path';
import type { Finding, Repro } from '../check/findings.ts';
import { writeScenario } from '../scenario/write.ts';
import { decodeStep } from '../trace/read.ts';
import { hideFromGit } from './scratch-folder.ts';
import { exportTrace } from './traces/writer.ts';
import { fileError } from './file-error.ts';

/** A fault that did not show again has no scenario, and one in `setup` has no trace. */
export interface ReproFiles {
  scenario?: string;
  trace?: string;
}

/**
 * Writes each fault's scenario and trace. A scenario that is there already and differs may be someone's test by now,
 * so unless the folder is `scratch` the new one gets another name.
 */
export async function writeRepros(
  repros: readonly Repro[],
  module: string,
  folder: string,
  scratch: boolean,
): Promise<ReproFiles[]> {
  const game = relative(resolve(folder), resolve(module)).replaceAll(sep, '/');
  const taken = new Set<string>();
  const written: ReproFiles[] = [];
  try {
    if (repros.length > 0) mkdirSync(folder, { recursive: true });
    if (repros.length > 0 && scratch) hideFromGit(folder);
    for (const repro of repros) {
      const text = scenarioOf(repro, game);
      const slug = titleOf(repro.finding)
        .toLowerCase()
        .replace(/[^a-z0-9]+/g, '-')
        .slice(0, 80)
        .replace(/-$/, '');
      const isFree = (stem: string, file = `${stem}.scenario.yaml`): boolean =>
        !taken.has(stem) && (scratch || !existsSync(file) || readFileSync(file, 'utf8') === text);
      let stem = join(folder, slug);
      for (let n = 2; !isFree(stem); n++) stem = join(folder, `${slug}-${n}`);
      taken.add(stem);
      const files: ReproFiles = {};
      if (repro.finding.reproduced) writeFileSync((files.scenario = `${stem}.scenario.yaml`), text);
      if (repro.trace) await exportTrace((files.trace = `${stem}.vera.jsonl`), repro.trace);
      written.push(files);
    }
  } catch (error) {
    throw fileError(error, 'write', folder);
  }
  return written;
}

function titleOf({ code, chain }: Finding): string {
  const last = chain.at(-1);
  return last ? `${code} in ${last.kind} ${last.name}` : code;
}

function scenarioOf({ finding, verify, read, trace = [] }: Repro, game: string): string {
  const { seed, message } = finding;
  const steps = trace.slice(1).map((line) => decodeStep(line));
  return writeScenario({
    name: `no ${titleOf(finding)}`,
    description: message,
    game,
    seed,
    steps,
    expect: 'ok',
    verify,
    read,
  });
}
