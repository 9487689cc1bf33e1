<!--
@component An item of a view. A click picks its part of a move, sends its command or explains its path. With a command and
a path, a cell or a card offers the choice. Otherwise a right click or Shift explains. With no game, only paths work.
-->
<script lang="ts">
  import type { Snippet } from 'svelte';
  import { describeTagged } from '../../../src/values/format.ts';
  import { parsePath } from '../../../src/values/parse-path.ts';
  import type { Item } from '../../state/board.svelte.ts';
  import { useSession } from '../../state/context.ts';
  import { belongsToControl, isStrayClick } from '../../state/keys.ts';
  import { itemKey } from '../../state/offers.ts';
  import Menu from '../../widgets/Menu.svelte';

  interface Props {
    target: Item & { label?: string };
    name: string;
    /** Its classes, to which `lit`, `chosen` and `changed` are added. */
    look: string;
    style?: string;
    /** It stands inside an `svg`. */
    svg?: boolean;
    children?: Snippet;
  }
  let { target, name, look, style, svg = false, children }: Props = $props();
  const session = useSession();
  const { workspace, board } = session;
  const { path } = $derived(target);
  const { command, part } = $derived(session.playable ? target : ({} as Item));
  const lit = $derived(board.lit.has(target));
  const chosen = $derived(board.chosen.has(target));
  const changed = $derived(board.isChanged(target));
  const classes = $derived([look, lit && 'lit', chosen && 'chosen', changed && 'changed'].filter(Boolean).join(' '));
  const named = $derived(changed ? `${name} (changed)` : name);
  const purpose = $derived.by(() => {
    if (lit || chosen) return lit ? 'pick' : 'picked';
    if (command) return `send ${describeTagged(command)}`;
    return board.moves ? undefined : path && `why ${path}`;
  });
  const title = $derived(purpose ? `${named}: ${purpose}` : named);

  const send = (): unknown => session.player.sendOffered(command!, itemKey(target), 'item');
  const withPath = (use: (parsed: unknown[]) => unknown) => (): unknown =>
    workspace.attempt(() => {
      // A stored view's paths are those at the end of the step, which may name other things within it.
      if (session.info.storedViews) session.selection.jump(session.sceneCursor);
      return use(parsePath(path!));
    });
  const explain = withPath((parsed) => session.explain(parsed));
  const reveal = withPath((parsed) => session.inspection.reveal(parsed));

  function act({ shiftKey }: MouseEvent | KeyboardEvent): unknown {
    if (shiftKey && path) return explain();
    if (command && !lit && !chosen) return send();
    // A click that misses while a move is being picked only ends the picking: Why would take the cursor into the past.
    return board.press({ item: target, name: target.label ?? name }) || (path && explain());
  }

  const handlers = {
    onclick: (event: MouseEvent) => isStrayClick(event) || act(event),
    oncontextmenu: (event: MouseEvent) => path && (event.preventDefault(), explain()),
  };

  /** A shape is no button, so it does not get a button's keys by itself. */
  function onkeydown(event: KeyboardEvent): void {
    if (event.key !== 'Enter' && (event.key !== ' ' || !belongsToControl(event))) return;
    event.preventDefault();
    act(event);
  }
</script>

{#if svg}
  {#if command || part || path}
    <g class={classes} role="button" tabindex="0" aria-label={title} {...handlers} {onkeydown}>
      <title>{title}</title>
      {@render children?.()}
    </g>
  {:else}
    <g class={classes} role="img" aria-label={title}><title>{title}</title>{@render children?.()}</g>
  {/if}
{:else if command && path && !part}
  <Menu
    name={named}
    look={classes}
    {style}
    groups={[
      [{ label: `Send ${describeTagged(command)}`, run: send }],
      [
        { label: `Why ${path}`, run: explain },
        { label: 'Show in State', run: reveal },
      ],
    ]}
  >
    {@render children?.()}
  </Menu>
{:else if command || part || path}
  <button class={classes} {style} {title} aria-label={title} {...handlers}>
    {@render children?.()}
  </button>
{:else}
  <span class={classes} {style} title={name}>{@render children?.()}</span>
{/if}
