import { existsSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import type { Finding, Repro } from '../check/repro/repro.ts';
import { writeScenario } from '../scenario/write.ts';
import { decodeStep } from '../trace/read.ts';
import { isReplaceable, TRACE, type OutputKind } from './outputs.ts';
import { pathFrom } from './paths.ts';
import { hideFromGit, writeText } from './write-text.ts';
import { exportTrace } from './traces/writer.ts';
import { withFileErrors } from './file-error.ts';

/** A fault that did not show again has no scenario, and one in `setup` has no trace. */
export interface ReproFiles {
  scenario?: string;
  trace?: string;
}

const REPRO: OutputKind = {
  name: "a fault's scenario or save",
  recognises: (start) => /^name: "?no [A-Z_]+|^\{\s*"format"\s*:\s*"vera-save"/m.test(start),
};

/**
 * Writes each fault's scenario and trace, with a copy of any save that they start from.
 * A scenario that is there already and differs may be someone's test by now,
 * so unless the folder is `scratch` the new one gets another name. So it does where any other kind of file is in the way.
 */
export async function writeRepros(
  repros: readonly Repro[],
  module: string,
  folder: string,
  scratch: boolean,
): Promise<ReproFiles[]> {
  const game = pathFrom(folder, module);
  const textIn = (file: string): string => withFileErrors('read', file, () => readFileSync(file, 'utf8'));
  const taken = new Set<string>();
  const written: ReproFiles[] = [];
  if (repros.length > 0 && scratch) hideFromGit(folder);
  for (const repro of repros) {
    const save = repro.origin && 'save' in repro.origin ? repro.origin.save : undefined;
    const slug = titleOf(repro.finding)
      .toLowerCase()
      .replace(/[^a-z0-9]+/g, '-')
      .slice(0, 80)
      .replace(/-$/, '');
    const texts = (stem: string): [string, string][] => [
      [`${stem}.scenario.yaml`, scenarioOf(repro, game, `${basename(stem)}.save.json`)],
      ...(save === undefined ? [] : [[`${stem}.save.json`, save] as [string, string]]),
    ];
    const isFree = (stem: string): boolean =>
      !taken.has(stem) &&
      isReplaceable(`${stem}.vera.jsonl`, TRACE) &&
      texts(stem).every(
        ([file, text]) => !existsSync(file) || (scratch && isReplaceable(file, REPRO)) || textIn(file) === text,
      );
    let stem = join(folder, slug);
    for (let n = 2; !isFree(stem); n++) stem = join(folder, `${slug}-${n}`);
    taken.add(stem);
    const files: ReproFiles = {};
    if (repro.finding.reproduced) {
      for (const [file, text] of texts(stem)) writeText(file, text);
      files.scenario = `${stem}.scenario.yaml`;
    }
    if (repro.trace) await exportTrace((files.trace = `${stem}.vera.jsonl`), repro.trace);
    written.push(files);
  }
  return written;
}

function titleOf({ code, chain }: Finding): string {
  const last = chain.at(-1);
  return last ? `${code} in ${last.kind} ${last.name}` : code;
}

function scenarioOf({ finding, origin, verify, read, trace = [] }: Repro, game: string, savePath: string): string {
  const { seed, message } = finding;
  const steps = trace.slice(1).map((line) => decodeStep(line));
  return writeScenario({
    name: `no ${titleOf(finding)}`,
    description: message,
    game,
    ...(origin && 'save' in origin ? { from: savePath } : { seed, options: origin?.options }),
    steps,
    expect: 'ok',
    verify,
    read,
  });
}
