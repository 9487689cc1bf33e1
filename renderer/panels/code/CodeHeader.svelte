<!-- @component The name of the call on show, and the controls that step through it. -->
<script lang="ts">
  import type { CallRef } from '../../../src/server/api.ts';
  import { useSession } from '../../state/context.ts';
  import { cursorText, figure } from '../../state/words.ts';
  import ActionButton from '../../widgets/ActionButton.svelte';
  import EnlargeButton from '../../widgets/EnlargeButton.svelte';

  const { code, selection } = useSession();
  const { call, stop, position } = $derived(code);
  const helper = $derived(call && stop !== undefined && call.stops[stop]!.depth > 0 ? call.stops[stop] : undefined);

  function momentOf(ref: CallRef): string {
    if ('derive' in ref) return `at ${cursorText(ref.at)}`;
    return 'effect' in ref ? `#${ref.effect}` : cursorText({ step: ref.step });
  }

  /** After a drag, the arrow keys and the letters should still be the window's. */
  function release(event: PointerEvent & { currentTarget: HTMLElement }): void {
    event.currentTarget.blur();
  }
</script>

<header class="row">
  <div class="row title">
    <h2 class="caption">Code</h2>
    {#if call}
      <h3 class="clip">
        <span class="dim">{call.kind}</span>
        <strong>{call.name}</strong>
        <span class="dim small">{momentOf(call.call)}</span>
        {#if helper}<span class="roomy">
            <span class="dim">›</span> <strong>{call.frames[helper.frame]!.name}</strong>
          </span>{/if}
      </h3>
    {/if}
    {#if position}
      <ActionButton action="open-editor" class="link mono file" aria-label="Open in editor: {position.at.file}">
        <span class={{ roomy: stop !== undefined }}>{position.at.file.split('/').at(-1)}</span> ↗
      </ActionButton>
    {/if}
    {#if (code.shown || code.problem) && !call && code.isDiverted}
      <button class="quiet" onclick={() => code.show(undefined)}>Back to the selection</button>
    {:else if call?.kind === 'derive' && code.isDiverted}
      <button class="quiet" aria-label="Back to the selection" onclick={() => code.show(undefined)}>✕</button>
    {:else if call && selection.place.effect !== undefined}
      <ActionButton action="effect-side" class="quiet side">
        {call.kind === 'apply' ? '‹ Made by' : 'Applied by ›'}
      </ActionButton>
    {/if}
  </div>
  <div class="row controls">
    {#if call && stop !== undefined}
      <ActionButton action="step-back">Back</ActionButton>
      <ActionButton action="step-over">Over</ActionButton>
      <ActionButton action="step-into">Into</ActionButton>
      <ActionButton action="step-out">Out</ActionButton>
      <input
        type="range"
        aria-label="Line of the call"
        aria-valuetext="{stop + 1} of {call.stops.length}, line {call.stops[stop]!.line}"
        max={call.stops.length - 1}
        value={stop}
        oninput={({ currentTarget }) => code.goTo(currentTarget.valueAsNumber)}
        onpointerup={release}
        onkeydown={(event) => event.key === 'Escape' && event.currentTarget.blur()}
      />
      <span class="dim small place roomy">{figure(stop + 1)} of {figure(call.stops.length)}</span>
    {/if}
    <EnlargeButton pane="Code" action="enlarge-code" />
  </div>
</header>

<style>
  header {
    flex: none;
    height: 35px;
    padding: 0 8px 0 14px;
    container-type: inline-size;
  }
  .title {
    flex: 1;
    align-items: baseline;
  }
  .controls {
    flex: none;
    gap: 4px;
  }
  strong {
    font-weight: 600;
  }
  header :global(.file) {
    flex: 0 9 auto;
    min-width: 0;
    overflow: hidden;
    text-decoration: none;
    text-overflow: ellipsis;
    white-space: nowrap;
  }
  header :global(.side) {
    color: var(--accent);
  }
  .controls :global(.button) {
    height: 24px;
    padding: 0 7px;
    font-size: 12px;
  }
  input {
    width: clamp(50px, 10cqw, 160px);
    margin: 0 2px 0 4px;
    padding: 0;
  }
  .place {
    min-width: 46px;
    font-variant-numeric: tabular-nums;
    white-space: nowrap;
  }
  /* Calls names the function and its file too. */
  @container (max-width: 700px) {
    .roomy {
      display: none;
    }
  }
</style>
