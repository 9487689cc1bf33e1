<script lang="ts">
  import type { Audit, MissedMutant, Part } from '../../../src/server/api.ts';
  import { printable } from '../../../src/values/format.ts';
  import { useSession } from '../../state/context.ts';
  import { shortFigure } from '../../state/words.ts';
  import { layOut, type Edge } from './layout.ts';
  import PartBox from './PartBox.svelte';
  import { describePart } from './part-words.ts';

  interface Props {
    audit: Audit;
    missed: MissedMutant[];
    strict: boolean;
    onopen: (part: Part) => void;
  }
  let { audit, missed, strict, onopen }: Props = $props();
  const { colors } = useSession();

  let width = $state(800);
  let pointed = $state.raw<Part>();
  const { boxes, edges, columns, height } = $derived(layOut(audit, width));
  const touches = ({ link }: Edge): boolean => link.from === pointed?.id || link.to === pointed?.id;
  const near = $derived(new Set([pointed?.id, ...edges.filter(touches).flatMap(({ link }) => [link.from, link.to])]));
  const nameOf = (id: string): string => id.slice(id.indexOf(' ') + 1);

  const BOX_OF = { rule: 'command', handler: 'effect', reaction: 'reaction' };
  const missedIn = ({ kind, name }: Part): number =>
    missed.filter((mutant) => BOX_OF[mutant.part] === kind && mutant.name === name).length;

  function colorOf({ link, kind, inCycle }: Edge): string {
    if (inCycle) return 'var(--warn)';
    return link.to.startsWith('command')
      ? 'var(--dim)'
      : colors.ofEffect(nameOf(kind === 'trigger' ? link.from : link.to));
  }
</script>

<div bind:clientWidth={width}>
  <div class="heads">
    <span class="caption" style:left="{columns.command}px">Commands and rules</span>
    <span class="caption" style:left="{columns.effect}px">Effects</span>
    <span class="caption" style:left="{columns.reaction}px">Reactions → what they return</span>
  </div>
  <div class="graph" role="group" aria-label="Wiring graph" style:height="{height}px">
    <svg width={columns.returns} {height} aria-hidden="true">
      <marker
        id="wiring-arrow"
        viewBox="0 0 6 6"
        refX="6"
        refY="3"
        markerWidth="6"
        markerHeight="6"
        markerUnits="userSpaceOnUse"
        orient="auto"
      >
        <path d="M0,0 L6,3 L0,6 Z" fill="context-stroke" />
      </marker>
      {#each edges as edge (`${edge.link.from}\n${edge.link.to}`)}
        {#if edge.kind !== 'returns' || edge.inCycle || touches(edge)}
          <path
            class={[
              'edge',
              edge.kind,
              { lit: pointed ? touches(edge) : edge.inCycle, faint: pointed ? !touches(edge) : edge.link.useful === 0 },
            ]}
            d={edge.path}
            stroke={colorOf(edge)}
            marker-end="url(#wiring-arrow)"
          />
        {/if}
      {/each}
    </svg>
    {#each boxes as box (box.part.id)}
      <PartBox
        {box}
        {strict}
        missed={missedIn(box.part)}
        {onopen}
        faded={!!pointed && !near.has(box.part.id)}
        onpoint={(part) => (pointed = part)}
      />
      {#if box.part.kind === 'reaction'}
        <p class="returns row small" style:left="{columns.returns}px" style:top="{box.y}px">
          {#each edges.filter(({ link }) => link.from === box.part.id) as { link } (link.to)}
            {const followUp = $derived(link.to.startsWith('command'))}
            <span
              style:color={followUp ? undefined : colors.ofEffect(nameOf(link.to))}
              title="{shortFigure(link.count)} times"
            >
              → {printable(nameOf(link.to))}
              {#if followUp}<span class="dim">follow-up</span>{/if}
            </span>
          {:else}
            {#if box.part.useful > 0}<span class="dim">→ cues only</span>{/if}
          {/each}
        </p>
      {/if}
    {/each}
  </div>
  <p class="legend small dim clip">
    {#if pointed}
      <strong>{printable(pointed.name)}</strong>: {describePart(pointed)}{pointed.example
        ? '. Click to see it happen.'
        : '.'}
    {:else}
      Point at a part for its links{audit.parts.some(({ example }) => example) ? '; click for an occurrence' : ''}.
      {#if missed.length > 0}<span class="bad">⚑</span> missed mutants ·{/if}
      <span class="warn">↻</span> in a cycle ·
      {#if strict}<span class="bad">✕</span> unwired · ○ idle as intended{:else}○ has done nothing here{/if}
    {/if}
  </p>
</div>

<style>
  .heads {
    position: relative;
    height: 24px;
  }
  .heads span {
    position: absolute;
    top: 7px;
  }
  .graph {
    position: relative;
  }
  svg {
    position: absolute;
  }
  .edge {
    fill: none;
    opacity: 0.55;
  }
  .trigger {
    stroke-dasharray: 4 3;
  }
  .lit {
    stroke-width: 1.8;
    opacity: 1;
  }
  .faint {
    opacity: 0.14;
  }
  p.returns {
    position: absolute;
    padding-right: 14px;
    white-space: nowrap;
    translate: 0 -50%;
  }
  .legend {
    position: sticky;
    bottom: 0;
    left: 0;
    padding: 5px 14px;
    border-top: 1px solid var(--line);
    background: var(--ground);
  }
  strong {
    color: var(--text);
    font-weight: 550;
  }
</style>
