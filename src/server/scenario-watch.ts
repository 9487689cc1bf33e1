// A report on a game's scenarios is out of date once they change, so they are watched from when one is made.
import { resolve } from 'node:path';
import { FileWatcher } from '../node/file-watcher.ts';
import { foldersUnder, isSearched, SCENARIO, searchFolderOf } from '../node/find-scenarios.ts';
import { contentOf } from '../node/content-of.ts';
import { Planner, scenariosOf, type ScenarioPlan } from '../node/plan-scenarios.ts';
import type { Session } from '../session/session.ts';
import { stringify } from '../values/encode.ts';
import { codeVersion } from './code-version.ts';

const watched = new WeakMap<Session, ScenarioWatch>();

/** A digest of the scenarios as they now are on disk. There is none until `watchScenarios` has been called. */
export function scenarioVersion(session: Session): string | undefined {
  return watched.get(session)?.version;
}

/** Reads a game's scenarios, and calls `changed` each time that `scenarioVersion` does, until the session closes. */
export function watchScenarios(session: Session, game: string, changed: () => void): Promise<Scenarios> {
  if (!watched.has(session)) watched.set(session, new ScenarioWatch(session.closed, changed));
  return watched.get(session)!.read(game);
}

interface Scenarios {
  plans: ScenarioPlan[];
  version: string;
}

class ScenarioWatch {
  version: string | undefined;
  private game = '';
  private reading: Promise<unknown> = Promise.resolve();
  // A file that is moved during the search fails it, and that move sets off another.
  private readonly watcher = new FileWatcher(() => void this.read(this.game).catch(() => {}));
  private readonly closed: AbortSignal;
  private readonly changed: () => void;

  constructor(closed: AbortSignal, changed: () => void) {
    this.closed = closed;
    this.changed = changed;
    closed.addEventListener('abort', () => this.watcher.close());
  }

  /** One at a time, so that the last to finish is the newest. */
  read(game: string): Promise<Scenarios> {
    this.game = game;
    const scenarios = this.reading.then(() => this.readNow());
    this.reading = scenarios.catch(() => {});
    return scenarios;
  }

  private async readNow(): Promise<Scenarios> {
    const { game } = this;
    const readAt = Date.now();
    const planner = new Planner();
    const folders = await foldersUnder([searchFolderOf(game)]);
    const isNew = (path: string): boolean => SCENARIO.test(path) || (isSearched(path) && !folders.includes(path));
    const plans = await scenariosOf(game, planner);
    const goldens = plans.flatMap((plan) => (plan.failure ? [] : (plan.golden?.value ?? [])));
    const version = codeVersion(game, [
      [game, stringify(plans)],
      ...goldens.map((path): [string, Buffer] => [path, contentOf(path)]),
    ]);
    if (this.closed.aborted) return { plans, version };
    this.watcher.track([...[...planner.files].map((file) => resolve(file)), ...goldens], readAt, isNew, folders);
    if (version !== this.version) {
      this.version = version;
      this.changed();
    }
    return { plans, version };
  }
}
