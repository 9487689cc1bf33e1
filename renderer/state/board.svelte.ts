import { untrack } from 'svelte';
import type { View, ViewTarget } from '../../src/core/view.ts';
import type { Move } from '../../src/server/api.ts';
import { stringify } from '../../src/values/encode.ts';
import { getOrAdd } from '../../src/values/get-or-add.ts';
import type { Tagged } from '../../src/values/tagged.ts';
import { itemsOf, sharingItems } from '../../src/view/items.ts';
import { Choices, partsOf, samePart, type Part } from '../../src/view/parts.ts';
import { moveKey } from './offers.ts';
import type { QueryFor, SessionState } from './session.svelte.ts';

/** An item of a view, or a stat. */
export type Item = { [Key in keyof ViewTarget<Tagged>]: ViewTarget<Tagged>[Key] | undefined };

interface Click {
  item: Item;
  /** What to call the item. */
  name: string;
}

/** The game's view as something to play on: the move that is being picked, and the marks on its items. */
export class Board {
  readonly #session: SessionState;
  readonly #everyMove: QueryFor<'moves'>;
  /** Clicks that came while the view was behind the game. They count once it has caught up. */
  #early = $state.raw<Click[]>([]);
  #sending = $state(false);
  #lastView: View<Tagged> | undefined;
  readonly #knownParts = new WeakMap<Item, Part[]>();

  /** The scene's view. What has not changed since the last one is the same object, and so is not drawn again. */
  readonly view = $derived.by(() => (this.#lastView = sharingItems(this.#lastView, this.#session.scene.value?.view)));

  /** The clicks so far of the move that is being picked. They go when the scene changes. */
  picked: (Click & { part: Part })[] = $derived.by(() => (void this.#session.scene.value, []));
  readonly #parts = $derived.by(() => {
    const items = this.#session.playable ? itemsOf(this.view) : [];
    return items
      .filter(({ part }) => part)
      .map((item) => ({ item, parts: getOrAdd(this.#knownParts, item, () => partsOf(item)) }));
  });
  /** A scene holds only the first moves, and parts need them all. */
  readonly #isCut = $derived.by(() => {
    const scene = this.#session.scene.value;
    return this.#parts.length > 0 && scene!.moveCount > scene!.moves.length;
  });
  readonly #offered: Move[] | undefined = $derived.by(() => {
    const { value, args } = this.#session.scene;
    if (!this.#isCut) return this.#parts.length > 0 ? value!.moves : [];
    return stringify(this.#everyMove.args) === stringify([args![0], args![1].step])
      ? (this.#everyMove.value ?? [])
      : undefined;
  });
  readonly #choices = $derived.by(() => this.#choicesAfter(this.picked));
  /** The items that can be clicked next. */
  readonly lit: ReadonlySet<Item> = $derived.by(() =>
    setOf(this.#parts.filter(({ parts }) => this.#choices.next(parts))),
  );
  readonly chosen: ReadonlySet<Item> = $derived.by(() =>
    setOf(this.#parts.filter(({ parts }) => this.#pickedAt(parts) >= 0)),
  );
  /** While a move is being picked, the moves that it can still become. */
  readonly moves = $derived.by(() => (this.picked.length > 0 ? this.#choices.moves : undefined));
  /** Those of them that no lit item leads to, such as the four promotions of a pawn. */
  readonly others = $derived.by(() => {
    if (!this.moves) return [];
    const reached = uniques(this.#parts.flatMap(({ parts }) => this.#movesThrough(parts)));
    return this.moves.filter((move) => !reached.has(move));
  });
  readonly #changedPaths = $derived.by(() => {
    const { scene, selection } = this.#session;
    // A rule or a reaction changes nothing.
    return uniques(selection.within.call === undefined ? (scene.value?.changed ?? []) : []);
  });

  constructor(session: SessionState) {
    this.#session = session;
    const { scene } = session;
    this.#everyMove = session.ask('moves', () => (this.#isCut ? [scene.args![0], scene.args![1].step] : undefined));
    $effect(() => {
      const [click, ...later] = this.#early;
      if (!click || this.#isBehind) return;
      this.#early = later;
      untrack(() => this.press(click));
    });
  }

  /** Whether the selected effect, or else the selected step, changed what the item stands for. */
  isChanged({ path }: Item): boolean {
    return this.#changedPaths.has(path!);
  }

  /**
   * Takes a click as a step towards a move. It goes on with the move in hand if it can. If not, it takes back an earlier
   * click on the same item, or else starts again. False if the click has nothing to do with picking.
   */
  press(click: Click): boolean {
    const parts = this.#session.playable ? partsOf(click.item) : [];
    if (parts.length > 0 && this.#isBehind) {
      // With no connection it could wait for minutes, and then make a move that nobody expects.
      if (!this.#session.workspace.disconnected) this.#early = [...this.#early, click];
      return true;
    }
    const { picked } = this;
    const next = this.#choices.next(parts);
    const again = this.#pickedAt(parts);
    if (next) this.#pick([...picked, { ...click, part: next }]);
    else if (again >= 0) this.picked = picked.slice(0, again);
    else {
      const first = this.#choicesAfter([]).next(parts);
      this.#pick(first ? [{ ...click, part: first }] : []);
      return first !== undefined || picked.length > 0;
    }
    return true;
  }

  startAgain(): void {
    this.picked = [];
  }

  #pick(picked: Board['picked']): void {
    this.picked = picked;
    const { made } = this.#choices;
    if (!made) return;
    this.picked = [];
    this.#sending = true;
    void this.#session.player
      .sendOffered(made.command, moveKey(made.command), 'move')
      .finally(() => (this.#sending = false));
  }

  get #isBehind(): boolean {
    const { scene, branch, selection } = this.#session;
    return this.#sending || !this.#offered || stringify(scene.args) !== stringify([branch.id, selection.cursor]);
  }

  #choicesAfter(picked: Board['picked']): Choices<Move> {
    return new Choices(
      this.#offered ?? [],
      picked.map(({ part }) => part),
    );
  }

  #movesThrough(parts: Part[]): Move[] {
    const next = this.#choices.next(parts);
    return next ? this.#choices.movesWith(next) : [];
  }

  #pickedAt(parts: Part[]): number {
    return this.picked.findIndex((click) => parts.some((part) => samePart(part, click.part)));
  }
}

const setOf = (entries: { item: Item }[]): ReadonlySet<Item> => uniques(entries.map(({ item }) => item));

/** These sets are made afresh and never written to, so they need not be reactive. */
const uniques = <T>(values: T[]): ReadonlySet<T> => new Set(values);
