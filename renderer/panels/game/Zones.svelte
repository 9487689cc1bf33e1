<script lang="ts">
  import type { ZoneItem, ZonesView } from '../../../src/core/view.ts';
  import type { Tagged } from '../../../src/values/tagged.ts';
  import { useSession } from '../../state/context.ts';
  import { itemKey } from '../../state/offers.ts';
  import { figure } from '../../state/words.ts';
  import Capped from '../../widgets/Capped.svelte';
  import Target from './Target.svelte';

  let { view }: { view: ZonesView<Tagged> } = $props();
  const { board } = useSession();
  const edgeOf = (color = ''): string =>
    CSS.supports('color', color) && !color.includes(';') ? `border-top-color: ${color}` : '';
  /** A card that can be picked is never folded away. */
  const shownOf = (items: readonly ZoneItem<Tagged>[]): number =>
    Math.max(30, items.findLastIndex((card) => board.lit.has(card) || board.chosen.has(card)) + 1);
</script>

<!-- svelte-ignore a11y_no_noninteractive_tabindex (the keyboard must be able to scroll it) -->
<div class="scroll zones" role="group" aria-label="Zones" tabindex="0">
  {#each view.zones as { name, items }, index (index)}
    <div class="zone" role="group" aria-label={name}>
      <h3 class="dim small wrap">{name} ({figure(items.length)})</h3>
      <div class={['cards', { idle: !board.moves }]}>
        <Capped {items} first={shownOf(items)} keyOf={itemKey}>
          {#snippet item(card)}
            <Target
              target={card}
              name={[card.label, ...(card.badges ?? []), card.text ?? ''].join(' ').trim()}
              look="card {card.dim ? 'spent' : ''}"
              style={edgeOf(card.color)}
            >
              <span class="label clip">{card.label}</span>
              {#if card.badges?.length}
                <span class="badges mono">
                  {#each card.badges as badge, at (at)}<span>{badge}</span>{/each}
                </span>
              {/if}
              {#if card.text}<span class="text dim">{card.text}</span>{/if}
            </Target>
          {/snippet}
        </Capped>
      </div>
    </div>
  {/each}
</div>

<style>
  .zones {
    container-type: size;
    padding: 0 14px;
  }
  .zone {
    display: grid;
    grid-template-columns: 92px minmax(0, 1fr);
    gap: 8px;
    padding: 4px 0;
    border-top: 1px solid var(--line);
  }
  .cards {
    display: flex;
    flex-wrap: wrap;
    gap: 5px;
  }
  .cards :global(.card) {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    align-content: start;
    gap: 1px;
    min-width: 64px;
    max-width: 132px;
    padding: 3px 7px;
    border: 1px solid var(--line-strong);
    border-top-width: 3px;
    border-radius: 6px;
    background: var(--card);
  }
  .cards :global(button.card:hover) {
    background: var(--hover);
  }
  .cards :global(.spent) {
    border-style: solid dashed dashed;
    background: none;
    color: var(--dim);
  }
  .cards :global(.card.lit) {
    border-color: var(--good);
  }
  .cards:not(.idle) :global(.card.lit) {
    background: var(--good-ground);
    box-shadow: 0 0 0 1px var(--good);
  }
  .cards :global(.card.chosen) {
    background: var(--selected);
    box-shadow: 0 0 0 2px var(--accent);
  }
  .cards :global(.card.changed:not(:focus-visible)) {
    outline: 1.5px dashed var(--warn);
    outline-offset: 1px;
  }
  .label {
    font-size: 12px;
    font-weight: 600;
  }
  .badges {
    display: flex;
    flex-wrap: wrap;
    gap: 3px;
    font-size: 10.5px;
  }
  .badges span {
    padding: 0 4px;
    border-radius: 4px;
    background: var(--chip);
  }
  .text {
    display: -webkit-box;
    overflow: hidden;
    font-size: 10.5px;
    line-height: 1.25;
    -webkit-box-orient: vertical;
    -webkit-line-clamp: 2;
    line-clamp: 2;
  }
  /* In a narrow pane, cards go on beneath the zone's name. */
  @container (max-width: 560px) {
    .zone {
      display: flex;
      flex-wrap: wrap;
      align-items: center;
      gap: 4px;
    }
    h3 {
      margin-right: 4px;
    }
    .cards {
      display: contents;
    }
  }
  /* In a low pane a card is one line, and its text is left to its tooltip. */
  @container (max-height: 340px) {
    .cards :global(.card) {
      display: flex;
      align-items: center;
      gap: 5px;
      min-width: 0;
      max-width: 100%;
      height: 23px;
      padding: 0 5px;
      border-top-width: 2px;
    }
    .badges {
      flex: none;
    }
    .text {
      display: none;
    }
  }
</style>
