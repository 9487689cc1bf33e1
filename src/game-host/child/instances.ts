import type { Instance, Lab, Work } from '../../sandbox/lab.ts';
import type { StepError } from '../../trace/step.ts';
import type { Fields } from '../../values/kind.ts';
import type { Bundle } from '../bundle.ts';
import { explain, importBundle, loadModule, type LoadedGame } from './load-game.ts';
import { movesOf, viewOf } from './questions.ts';
import { limitedWork } from './time-limit.ts';
import { outside } from './traps.ts';

/** Runs a module's top level, and gives its exports and a reader of its variables. */
type Factory = () => Promise<[Fields, Instance['variables']]>;

export interface HostLab extends Lab {
  fresh(world?: number): Promise<Instance & LoadedGame>;
}

// esbuild starts each of these at the start of a line, and heads each file's code with its path.
const IMPORT = /^(?:import|export \*)\s[^;'"`]*(?:"[^"\n]*"|'[^'\n]*');/gm;
const EXPORTS = /^export (?:\{([^}]*)\}|default (.*));\n*$(?![^])/m;
// It also keeps annotations such as `@__NO_SIDE_EFFECTS__`, in comments that look the same.
const FILE_START = /^(?=\/\/ (?!@__).)/m;
const VARIABLE = /(?<=^var )[A-Za-z_$][\w$]*/gm;
const PACKAGE = /^.*node_modules\//;
// Its top level takes longer than most scenarios, and holds nothing that play can change.
const SHARED = /^.*node_modules\/zod\//;

/**
 * Compiles a game once, as a function that holds its module's top level. An instance is then one call, and is
 * collected like any other value, where each `import` would be kept for good.
 */
export async function openLab(bundle: Bundle): Promise<HostLab> {
  const { id, module } = await importBundle({ ...bundle, code: asFactory(bundle.code) });
  const factory = module.default as Factory;
  return {
    outside,
    moves: movesOf,
    view: viewOf,
    async fresh(world = 0) {
      let variables: Instance['variables'] = () => ({});
      const loaded = await loadModule(bundle, id, async () => {
        outside.seek(world, -1);
        const [exports, read] = await actively(factory);
        variables = read;
        return exports;
      });
      return { ...loaded, variables, explain: (thrown, chain) => explain(thrown, loaded, chain) as StepError };
    },
    run<T>(work: Work<T>, limitMs?: number): T {
      const advance = (): IteratorResult<void, T> => work.next();
      try {
        return limitedWork({ next: () => actively(advance) }, limitMs);
      } finally {
        // A timeout skips every `finally` beneath it.
        outside.active = false;
      }
    },
  };
}

function actively<T>(job: () => T): T {
  outside.active = true;
  try {
    return job();
  } finally {
    outside.active = false;
  }
}

/** Every line stays where it was, so that the source map still holds. */
function asFactory(code: string): string {
  const once: string[] = [];
  let exported = '';
  const body = code
    .replace(IMPORT, (statement) => (once.push(statement), blank(statement)))
    .replace(EXPORTS, (_, list: string | undefined, value: string | undefined) => {
      exported = list?.replace(/(\S+) as ([^\s,]+)/g, '$2: $1') ?? `default: ${value}`;
      return '';
    });
  const [helpers, ...files] = `;${body}`.split(FILE_START);
  const names = files.flatMap((file) => (PACKAGE.test(file) ? [] : (file.match(VARIABLE) ?? [])));
  const readers = names.map((name) => `${name}: typeof ${name} === 'undefined' ? undefined : ${name}`);
  const each = files.map((file) => (SHARED.test(file) ? (once.push(file), blank(file)) : file)).join('');
  const result = `return [{${exported}}, () => ({${readers.join()}})]`;
  return `${helpers}export default async () => {${each}\n${result} };\n${once.join('\n')}`;
}

const blank = (code: string): string => code.replace(/.+/g, '');
