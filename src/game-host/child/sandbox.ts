import { createRequire } from 'node:module';
import { basename } from 'node:path';
import { compileGame } from '../../core/compile.ts';
import type { Bundle } from '../../game-client/protocol.ts';
import type { Instance, Sandbox } from '../../sandbox/sandbox.ts';
import type { StepError } from '../../trace/step.ts';
import type { Fields } from '../../values/kind.ts';
import { UserError } from '../../values/user-error.ts';
import { explain, MOST_FRAMES } from './explain.ts';
import { environment } from './fake-globals.ts';
import { exportedGame, plainGame } from './game-export.ts';
import { forDebugger } from './inspected.ts';
import { functionPlace, gameFrames, libraryFrame, placeInFunction, registerBundle } from './locate.ts';
import { describeWorkWith, limitedAsync, limitedBatch } from './time-limit.ts';

/** The default export of a bundle. It runs the game's top level, and gives a reader of its variables. */
type TopLevel = (
  require: NodeJS.Require,
  imported: (module: number, name: string) => unknown,
  loaded: (exports: Fields) => void,
) => Promise<Instance['variables']>;

/** Compiles a game. This, and making an instance of it, throws a `UserError`. */
export async function openSandbox(bundle: Bundle): Promise<Sandbox> {
  const { id, code } = registerBundle(bundle);
  const urls = [
    `data:text/javascript;base64,${Buffer.from(forDebugger(bundle, code)).toString('base64')}`,
    ...bundle.imports,
  ];
  const [compiled, ...imports] = await loading(bundle, () =>
    Promise.all(urls.map((url) => import(url) as Promise<Fields>)),
  );
  const topLevel = compiled!.default as TopLevel;
  const require = createRequire(bundle.entry);

  return {
    environment,

    fresh: (world = 0) =>
      loading(bundle, async () => {
        let exports!: Fields;
        if (world !== 'real') environment.seek(world, -1);
        const variables = await faking(world !== 'real', () =>
          topLevel(
            require,
            (module, name) => imports[module]![name],
            (given) => (exports = given),
          ),
        );
        const game = exportedGame(exports);
        compileGame(game);
        const instance: Instance = {
          game: plainGame(game),
          variables,
          placeOf: (fn, text) => (text ? placeInFunction(id, fn, text) : functionPlace(id, fn)),
          explain: (thrown, chain) => explain(thrown, instance, chain) as StepError,
        };
        return instance;
      }),

    run(work, { limitMs, real = false, running } = {}) {
      let result!: ReturnType<typeof work.next>;
      const advance = (): typeof result => work.next();
      describeWorkWith(running);
      try {
        while (limitedBatch(() => !(result = faking(!real, advance)).done, limitMs));
        return result.value!;
      } finally {
        // A timeout skips every `finally` beneath it.
        environment.active = false;
      }
    },

    outsideCall(name) {
      const error = new Error();
      return { name, library: libraryFrame(error), stack: gameFrames(error).slice(0, MOST_FRAMES) };
    },
  };
}

function faking<T>(active: boolean, job: () => T): T {
  environment.active = active;
  try {
    return job();
  } finally {
    environment.active = false;
  }
}

async function loading<T>(bundle: Bundle, job: () => Promise<T>): Promise<T> {
  const file = basename(bundle.entry);
  try {
    return await limitedAsync(job);
  } catch (thrown) {
    const { code, message, ...place } = explain(thrown);
    // Node names a module by its address, and that of the bundle is its whole text.
    const named = message.replace(/data:text\/javascript;base64,[\w+/=]*/g, file);
    throw new UserError({ code: code === 'GAME_THREW' ? 'LOAD' : code, message: named, file, ...place });
  }
}
