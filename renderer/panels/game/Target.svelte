<!-- @component Part of a view. A click sends its command or explains its path; with both, it offers the choice. -->
<script lang="ts">
  import { describeTagged } from '../../../src/values/format.ts';
  import type { Snippet } from 'svelte';
  import type { ViewTarget } from '../../../src/core/view.ts';
  import { parsePath } from '../../../src/values/parse-path.ts';
  import type { Tagged } from '../../../src/values/tagged.ts';
  import { useSession } from '../../state/context.ts';
  import { isStrayClick } from '../../state/keys.ts';
  import { itemKey } from '../../state/offers.ts';
  import Menu from '../../widgets/Menu.svelte';

  interface Props {
    target: { [Key in keyof ViewTarget<Tagged>]: ViewTarget<Tagged>[Key] | undefined };
    name: string;
    look: string;
    style?: string;
    children?: Snippet;
  }
  let { target, name, look, style, children }: Props = $props();
  const session = useSession();
  const { workspace } = session;
  const { command, path } = $derived(target);

  const send = (): unknown => session.player.sendOffered(command!, itemKey(target), 'item');
  const withPath = (use: (parsed: unknown[]) => unknown) => (): unknown =>
    workspace.attempt(() => use(parsePath(path!)));
  const explain = withPath((parsed) => session.explain(parsed));
  const reveal = withPath((parsed) => session.inspection.reveal(parsed));
</script>

{#if command && path}
  <Menu
    {name}
    {look}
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
{:else if command || path}
  {const title = $derived(`${name}: ${command ? `send ${describeTagged(command)}` : `why ${path}`}`)}
  <button
    class={look}
    {style}
    {title}
    aria-label={title}
    onclick={(event) => isStrayClick(event) || (command ? send : explain)()}
  >
    {@render children?.()}
  </button>
{:else}
  <span class={look} {style} title={name}>{@render children?.()}</span>
{/if}
