<script lang="ts">
  import { useSession } from '../state/context.ts';
  import type { PlacedBox } from './tree-layout.ts';
  import { labelOf } from './tree-model.ts';

  interface Props {
    box: PlacedBox;
    current: boolean;
    lit: boolean;
    faint: boolean;
    onclick: () => void;
  }
  let { box, current, lit, faint, onclick }: Props = $props();
  const { colors } = useSession();
  const { kind, title, payload, failed, rejected, guessed } = $derived(box.node);
  const [prefix, label] = $derived(labelOf(box.node));
  const name = $derived(
    [kind === 'more' ? '' : kind, title, payload, failed && '(failed here)', guessed && '(its trigger is a guess)']
      .filter(Boolean)
      .join(' '),
  );
</script>

<button
  class={[kind, { lit, faint, failed, rejected, inline: box.inline }]}
  style="left: {box.x}px; top: {box.y}px; width: {box.width}px; height: {box.height}px"
  aria-label={name}
  aria-current={current}
  title={name}
  {onclick}
>
  <span class="title clip" style:color={kind === 'effect' && !failed && !faint ? colors.ofEffect(title) : undefined}>
    <span class="prefix">{prefix}</span>{label}
  </span>
  {#if payload}<span class="payload mono dim" style:-webkit-line-clamp={box.lines}>{payload}</span>{/if}
</button>

<style>
  button {
    position: absolute;
    padding: 3px 9px;
    overflow: hidden;
    border: 1px solid var(--line-strong);
    border-radius: 7px;
    background: var(--card);
  }
  button:hover {
    background: var(--hover);
  }
  .title {
    display: block;
    font-size: 12.5px;
    font-weight: 600;
    line-height: 18px;
  }
  .payload {
    display: -webkit-box;
    -webkit-box-orient: vertical;
    overflow: hidden;
    font-size: 11.5px;
    line-height: 16px;
    overflow-wrap: anywhere;
  }
  .inline {
    display: flex;
    align-items: center;
    gap: 7px;
    padding-block: 0;
  }
  .inline .title {
    flex: none;
  }
  .inline .payload {
    display: block;
    text-overflow: ellipsis;
    white-space: nowrap;
  }
  .prefix {
    color: var(--dim);
    font-weight: 400;
  }
  .rule,
  .reaction {
    padding: 0 6px;
    text-align: center;
  }
  :is(.rule, .reaction) .title {
    font-size: 12px;
    font-weight: 450;
  }
  .rule,
  .follow-up {
    border-radius: 2px;
    background: var(--chip);
  }
  .reaction {
    border-radius: 11px;
    background: var(--ground);
  }
  .more,
  .rejected {
    border-style: dashed;
    background: var(--ground);
  }
  .faint {
    border-color: var(--line);
    background: none;
    color: var(--dim);
  }
  .faint .title {
    font-weight: 400;
  }
  .lit {
    border-color: var(--accent);
  }
  button[aria-current='true'] {
    background: var(--selected);
    box-shadow: 0 0 0 1px var(--accent);
  }
  button.failed {
    border-color: var(--bad);
    background: var(--bad-ground);
    color: var(--bad);
  }
</style>
