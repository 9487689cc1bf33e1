import { untrack } from 'svelte';
import { ACTIONS, type ActionId, type ActionSpec } from './action-table.ts';
import { belongsToControl, keyOf } from './keys.ts';

export interface ActionHandler {
  run(): unknown;
  enabled?(): unknown;
  /** What it would act on is still on its way. It is held until that has arrived, or dropped if another action runs first. */
  waits?(): unknown;
}

export type ActionHandlers = Partial<Record<ActionId, ActionHandler>>;

const TABLE: readonly ActionSpec[] = ACTIONS;

/** Joins the action table to whatever can carry each action out just now. */
export class Actions {
  #providers = $state.raw<ActionHandlers[]>([]);
  #held = $state.raw<string[]>([]);
  readonly #offered: readonly ActionSpec[];
  readonly list = $derived.by(() => this.#offered.map((spec) => ({ ...spec, enabled: this.enabled(spec.id) })));

  /** An action that is not `offered` has no button, key or line of help. */
  constructor(offered: readonly ActionSpec[]) {
    this.#offered = offered;
  }

  offers(id: string): boolean {
    return this.#offered.some((spec) => spec.id === id);
  }

  /** Offers handlers for as long as the calling component is mounted. */
  provide(handlers: ActionHandlers): void {
    $effect(() => {
      untrack(() => (this.#providers = [...this.#providers, handlers]));
      return () =>
        queueMicrotask(() => {
          this.#providers = this.#providers.filter((other) => other !== handlers);
          this.#held = this.#held.filter((id) => !Object.hasOwn(handlers, id));
        });
    });
    $effect(() => {
      const [id, ...later] = this.#held;
      if (!id || !Object.hasOwn(handlers, id) || this.#handler(id)?.waits?.()) return;
      this.#held = later;
      if (this.enabled(id)) untrack(() => this.#handler(id)!.run());
    });
  }

  enabled(id: string): boolean {
    const handler = this.offers(id) ? this.#handler(id) : undefined;
    return handler !== undefined && (!handler.enabled || Boolean(handler.enabled()));
  }

  run(id: string): void {
    const handler = this.offers(id) ? this.#handler(id) : undefined;
    if (handler?.waits && (handler.waits() || this.#held.length > 0)) this.#held = [...this.#held, id];
    else if (this.enabled(id)) {
      this.#held = [];
      handler!.run();
    }
  }

  press(event: KeyboardEvent): void {
    const key = keyOf(event);
    const action = this.#offered.find((spec) => spec.key === key);
    if (!action || event.defaultPrevented || (!key.startsWith('Mod+') && belongsToControl(event))) return;
    event.preventDefault();
    // Another dialog would take the place of one that has been typed in.
    if (!document.querySelector('dialog[closedby=closerequest]')) this.run(action.id);
  }

  #handler(id: string): ActionHandler | undefined {
    return this.#providers.findLast((handlers) => Object.hasOwn(handlers, id))?.[id as ActionId];
  }
}

export function specOf(id: ActionId): ActionSpec {
  return TABLE.find((spec) => spec.id === id)!;
}
