<!-- @component One line of source, with its count, its number and its values. -->
<script lang="ts">
  import type { Snippet } from 'svelte';
  import type { SourceLocation } from '../../../src/server/api.ts';
  import { useSession } from '../../state/context.ts';
  import { count as counted, figure, shortFigure } from '../../state/words.ts';
  import type { Chip } from './chips.ts';
  import type { LineModel } from './line-model.ts';
  import Values from './Values.svelte';

  interface Props {
    at: SourceLocation;
    model: LineModel;
    marked: boolean;
    countable: boolean;
    /** How often it ran in the branch, or in as much of it as has been counted. */
    count: number | undefined;
    children: Snippet;
  }
  let { at, model, marked, countable, count, children }: Props = $props();
  const { code, hits, lineBreakpoints, suite } = useSession();
  const STATUS = {
    ran: undefined,
    skipped: 'It did not run in this call.',
    elsewhere: 'It ran in another pass or call than the one on show.',
  };
  const breakpoint = $derived(lineBreakpoints.on(at));
  const unreached = $derived(code.shown?.broken ? undefined : suite.unreachedAt(at));
  const note = (label: string, text: string | undefined): Chip[] => (text ? [{ label, text, tone: 'warn' }] : []);
  const chips = $derived([
    ...note('break if', breakpoint?.condition),
    ...note('not reached by', unreached?.line === at.line ? unreached.by : undefined),
    ...model.chips,
  ]);
  const whole = $derived(hits.counts.isWhole);
  const times = $derived.by(() => {
    if (count === undefined || (count === 0 && !whole)) return '·';
    // Outside the call's own functions, the line may belong to the view or to setup, which are not counted.
    if (count === 0 && model.status) return 'never';
    return `${count < 10_000 ? figure(count) : shortFigure(count)}${whole ? '×' : '+'}`;
  });
  const total = $derived(count === undefined ? '' : ` (${whole ? '' : 'at least '}${counted(count, 'time')})`);
  // Tab stops only on the marked line, which the keys move.
  const tabindex = $derived(marked ? 0 : -1);
  const indent = $derived(Math.min(16, /^\s*/.exec(model.pieces[0]?.text ?? '')![0].length));

  function pick({ target }: MouseEvent): void {
    if (!(target as Element).closest('button') && getSelection()!.isCollapsed) code.goToLine(at.line);
  }
</script>

<div data-line={at.line} data-status={model.status}>
  <!-- svelte-ignore a11y_click_events_have_key_events, a11y_no_static_element_interactions (actions move the marked line) -->
  <div class={['text-row', model.status, { unreached }]} aria-current={marked} onclick={pick}>
    {#if countable}
      <button
        class={['count', { warn: times === 'never', none: times === '0×' }]}
        {tabindex}
        aria-label="Each time line {at.line} ran{total}"
        aria-expanded={hits.isOn(at)}
        title="Show each time that a rule, reaction or handler ran this line in the branch{total}"
        onclick={() => (code.goToLine(at.line), hits.toggle(at))}
      >
        {times}
      </button>
      <button
        class="line-number"
        {tabindex}
        aria-label="Breakpoint on line {at.line}"
        aria-pressed={breakpoint !== undefined}
        title={breakpoint ? 'Remove the breakpoint' : 'Make this line a breakpoint'}
        onclick={() => lineBreakpoints.toggle(at)}
      >
        {at.line}
      </button>
    {:else}
      <span></span>
      <span class="line-number">{at.line}</span>
    {/if}
    <div class="text" style:--indent="{indent + 2}ch">
      <code title={model.status && STATUS[model.status]}>
        {#each model.pieces as { text, kind, skipped }, index (index)}<span class={skipped ? 'unrun' : kind}>
            {text}
          </span>{/each}
      </code>
      {#if chips.length + model.passes.length > 0}<Values {chips} passes={model.passes} {tabindex} />{/if}
    </div>
  </div>
  {@render children()}
</div>

<style>
  .text-row {
    display: grid;
    grid-template-columns: 42px calc(var(--digits) + 14px) minmax(0, 1fr);
    align-items: start;
    line-height: 19px;
  }
  .text-row[aria-current='true'] {
    background: var(--selected);
    box-shadow: inset 3px 0 var(--accent);
  }
  .count,
  .line-number {
    text-align: right;
    user-select: none;
  }
  .count {
    color: var(--accent);
    font-size: 10.5px;
    line-height: 19px;
  }
  .count.warn {
    color: var(--warn);
  }
  .count.none {
    color: var(--dim);
  }
  .count:is(:hover, [aria-expanded='true']) {
    text-decoration: underline;
  }
  .line-number {
    margin: 0 1px 0 5px;
    padding-right: 4px;
    border-radius: 3px 9px 9px 3px;
    color: var(--dim);
  }
  .unreached .line-number {
    background: var(--warn-ground);
    color: var(--warn);
  }
  button.line-number:hover {
    background: var(--chip);
  }
  .text-row button.line-number[aria-pressed='true'] {
    background: var(--accent-fill);
    color: #fff;
  }
  .text {
    align-self: stretch;
    padding: 0 8px 0 calc(6px + var(--indent));
    border-left: 2px solid transparent;
    text-indent: calc(-1 * var(--indent));
  }
  .ran .text {
    border-color: var(--good);
  }
  :is(.skipped, .elsewhere) .text {
    border-left: 2px dotted var(--line-strong);
  }
  code {
    margin-right: 6px;
    font-size: inherit;
    line-height: inherit;
    overflow-wrap: anywhere;
    white-space: pre-wrap;
  }
  .keyword {
    color: var(--domain-3);
  }
  .string {
    color: var(--domain-10);
  }
  .number {
    color: var(--domain-1);
  }
  .comment {
    color: var(--dim);
  }
  .unrun,
  .elsewhere code span {
    color: var(--faint);
    font-style: italic;
  }
</style>
