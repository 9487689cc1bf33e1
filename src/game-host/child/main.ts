// The entry of the game's process. It answers the calls of game-client/protocol.ts for the window, `run`, `test` and
// `check` alike. A reload starts another process, so no old code is ever kept.
import { setImmediate } from 'node:timers/promises';
import { declaredBy } from '../../check/declared.ts';
import { machineOf } from '../../core/engine.ts';
import { RngController } from '../../core/rng.ts';
import type { GameCalls, RandomPlay, SlotName, TimedRun } from '../../game-client/protocol.ts';
import type { StepInput } from '../../sandbox/replay.ts';
import type { Instance, Sandbox } from '../../sandbox/sandbox.ts';
import { runScenario } from '../../scenario/run.ts';
import { encodeHeader, encodeStep } from '../../trace/write.ts';
import { checkCalls } from './checks.ts';
import { EngineSlot, runGameCode } from './engine-slot.ts';
import { explain } from './explain.ts';
import { reportFileReads } from './file-reads.ts';
import { isolated } from './isolated.ts';
import { mutantCalls } from './mutants.ts';
import { settings, serveParent } from './parent.ts';
import { captureConsole, silenceConsole } from './printing.ts';
import { locationsOf, outlineOf, questionsFor } from './questions.ts';
import { openSandbox } from './sandbox.ts';

// Random play must not repeat the game's own stream, which has the same seed.
const CHOOSER_SALT = 0x9e3779b97f4a7c15n;

/** By the path of the game. One suite of scenarios may name several. */
const sandboxes = new Map<string, Sandbox>();
const slots = {} as Record<SlotName, EngineSlot>;
let sandbox: Sandbox;
/** The instance that the slots play. Scenarios and checks make their own. */
let instance: Instance;
let chooser: RngController;
let runningStep: number | undefined;
let muted = false;
/** Loaded with a stepping bundle, and only then. */
let stepping: typeof import('./stepper.ts') | undefined;

const calls: GameCalls = {
  async load(bundle) {
    if (bundle.codeMap) (stepping = await import('./stepper.ts')).prepareStepping(bundle.codeMap);
    const key = bundle.codeMap ? `${bundle.entry} with hooks` : bundle.entry;
    sandbox = sandboxes.get(key) ?? (await openSandbox(bundle));
    sandboxes.set(key, sandbox);
  },

  outline: async () => runGameCode(await instantiated(), 'schemas', () => outlineOf(instance.game)),

  declared: async () => runGameCode(await instantiated(), 'intended', () => declaredBy(instance.game)),

  locations: async () => locationsOf(await instantiated()),

  viteSettings: async (configFile) => (await import('./vite-settings.ts')).viteSettings(configFile),

  async start(slot, start) {
    // Each engine that is stepped through has module variables of its own, so no question can affect another.
    slots[slot] = new EngineSlot(stepping?.withHooks(await sandbox.fresh('real')) ?? (await instantiated()), start);
    if (slot === 'play') chooser = new RngController(BigInt(slots.play.replayer.watch.header.seed) ^ CHOOSER_SALT);
  },

  shift: async (slot, changes, rng, dispatches) => slots[slot].replayer.moveTo(changes, rng, dispatches),

  header: async () => ({ bulk: encodeHeader(slots.play.replayer.watch.header) }),

  async play({ inputs, before, record }) {
    const isRandom = !Array.isArray(inputs);
    const count = isRandom ? inputs.count : inputs.length;
    if (isRandom) chooser.position = inputs.drawn;
    let taken = 0;
    try {
      const played = slots.play.play(() => {
        if (taken === count) return undefined;
        runningStep = before + ++taken;
        return isRandom ? randomMove(inputs) : inputs[taken - 1];
      }, record);
      return isRandom ? { ...played, drawn: chooser.position } : played;
    } finally {
      runningStep = undefined;
      // Lets a promise that the game rejected be reported first. After the answer, nobody may be listening.
      await setImmediate();
    }
  },

  async randomMove(random) {
    chooser.position = random.drawn;
    return { input: runGameCode(instance, 'moves', () => randomMove(random)), drawn: chooser.position };
  },

  standing: async () => runGameCode(instance, 'turn', () => slots.play.replayer.standing()),

  async ask(slot, name, args) {
    const question = questionsFor(slots[slot])[name] as (...args: unknown[]) => unknown;
    return runGameCode(instance, name.startsWith('derived') ? 'derived' : name, () => question(...args));
  },

  async reads(input, start, count) {
    muted = true;
    try {
      const step = slots.mirror.playWithReads(input);
      const pages = step.calls.map(({ reads = [] }) => ({
        total: reads.length,
        reads: reads.slice(start, start + count),
      }));
      return { bulk: encodeStep(step), pages };
    } finally {
      muted = false;
    }
  },

  rerunStep: (...args) => stepping!.steppingCalls(slots).rerunStep(...args),

  rerunDerive: (...args) => stepping!.steppingCalls(slots).rerunDerive(...args),

  scan: (...args) => stepping!.steppingCalls(slots).scan(...args),

  async runScenarios(jobs) {
    const runs: TimedRun[] = [];
    for (const { script, keepSteps } of jobs) {
      const began = performance.now();
      const run = await isolated(() => runScenario(script, sandbox));
      const failed = run.failures.length > 0;
      runs.push({ ...(keepSteps || failed ? run : { steps: [], failures: [] }), ms: performance.now() - began });
      if (failed) break;
    }
    return runs;
  },

  async countScenarios(scripts) {
    const { counts } = stepping!.hooks;
    counts.fill(0);
    for (const script of scripts) await isolated(() => runScenario(script, sandbox));
    return { counts: [...counts] };
  },

  ...mutantCalls(() => sandbox),

  ...checkCalls(
    () => sandbox,
    () => stepping!.hooks,
    (...args) => void parent.progressed.asEvent(...args),
  ),
};

async function instantiated(): Promise<Instance> {
  return (instance ??= await sandbox.fresh('real'));
}

function randomMove({ untilOutcome }: RandomPlay): StepInput | undefined {
  const machine = machineOf(slots.play.engine);
  if (untilOutcome && (machine.outcome() ?? null) !== null) return undefined;
  const [command] = machine.moves((all) => (all.length > 0 ? [chooser.rng.pick(all)] : all));
  return command && { command };
}

const parent = serveParent(calls);
if (settings.console === 'drop') silenceConsole();
if (settings.console === 'send')
  captureConsole((line) => void (muted || parent.printed.asEvent({ ...line, step: runningStep })));
reportFileReads((path) => void parent.fileRead.asEvent(path));
// Node makes an unhandled rejection an uncaught exception, but Electron only prints a warning.
for (const event of ['uncaughtException', 'unhandledRejection'])
  process.on(event, (error: unknown) => void parent.strayError.asEvent(explain(error)));
