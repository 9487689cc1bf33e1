<!-- @component One command, effect or reaction in the graph. -->
<script lang="ts">
  import type { Part } from '../../../src/server/api.ts';
  import { printable } from '../../../src/values/format.ts';
  import { useSession } from '../../state/context.ts';
  import { count, shortFigure } from '../../state/words.ts';
  import { describePart } from './part-words.ts';
  import type { PlacedPart } from './layout.ts';

  interface Props {
    box: PlacedPart;
    faded: boolean;
    /** Whether a gap is a failure, as it is after a check, or only something that has not happened yet. */
    strict: boolean;
    /** How many of its mutants no scenario noticed. */
    missed: number;
    onpoint: (part: Part | undefined) => void;
    onopen: (part: Part) => void;
  }
  let { box, faded, strict, missed, onpoint, onopen }: Props = $props();
  const { colors } = useSession();
  const { part } = $derived(box);
</script>

<button
  class={['row', part.kind, { faded, idle: part.gap, dead: strict && part.gap && !part.intended }]}
  style:left="{box.x}px"
  style:top="{box.y}px"
  style:width="{box.width}px"
  aria-label="{part.kind} {printable(part.name)}: {describePart(part)}{missed > 0
    ? `, ${count(missed, 'missed mutant')}`
    : ''}"
  aria-disabled={!part.example}
  onpointerenter={() => onpoint(part)}
  onpointerleave={() => onpoint(undefined)}
  onfocus={() => onpoint(part)}
  onblur={() => onpoint(undefined)}
  onclick={() => part.example && onopen(part)}
>
  <span class="name clip" style:color={part.kind === 'effect' && !part.gap ? colors.ofEffect(part.name) : undefined}>
    {part.kind === 'reaction' ? '↳ ' : ''}{printable(part.name)}
  </span>
  {#if part.wildcards}<span class="dim small clip">{printable(part.wildcards.join(' '))}</span>{/if}
  {#if missed > 0}<span class="bad small">⚑{missed}</span>{/if}
  {#if part.cycle}<span class="warn">↻</span>{/if}
  {#if part.gap}<span class="mark">{strict && !part.intended ? '✕' : '○'}</span>{/if}
  <span class="count">{shortFigure(part.kind === 'reaction' ? part.useful : part.count)}</span>
  {#if part.kind === 'command'}<span class="rule">rule</span>{/if}
</button>

<style>
  button {
    position: absolute;
    height: 21px;
    gap: 4px;
    padding: 0 8px;
    border: 1px solid var(--line-strong);
    border-radius: 5px;
    background: var(--card);
    font-size: 12px;
    translate: 0 -50%;
  }
  button:hover {
    border-color: var(--accent);
  }
  button[aria-disabled='true'] {
    cursor: default;
  }
  .command {
    height: 27px;
    padding-right: 3px;
  }
  .reaction {
    border-radius: 11px;
    background: var(--ground);
  }
  .name {
    font-weight: 550;
  }
  .reaction .name {
    font-weight: 400;
  }
  .count {
    margin-left: auto;
    color: var(--dim);
    font-size: 11px;
    font-variant-numeric: tabular-nums;
  }
  .rule {
    margin-left: 2px;
    padding: 1px 5px;
    border-radius: 3px;
    background: var(--chip);
    font-size: 11px;
  }
  .idle {
    border-style: dashed;
    background: var(--ground);
    color: var(--dim);
  }
  .dead {
    border-color: var(--bad);
    background: var(--bad-ground);
    color: var(--bad);
  }
  .faded {
    border-color: var(--line);
    background: var(--ground);
  }
  .faded .name {
    color: var(--dim) !important;
    font-weight: 400;
  }
</style>
