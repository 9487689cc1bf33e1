<!-- @component One call's source, with the lines that ran and their values. state/code/code.svelte.ts says which call. -->
<script lang="ts">
  import { codeActions } from '../../state/code/actions.ts';
  import { useSession } from '../../state/context.ts';
  import { figure } from '../../state/words.ts';
  import Guarded from '../../widgets/Guarded.svelte';
  import Split from '../../widgets/Split.svelte';
  import CodeHeader from './CodeHeader.svelte';
  import Listing from './Listing.svelte';
  import NoCode from './NoCode.svelte';
  import ScanStatus from './ScanStatus.svelte';
  import Variables from './Variables.svelte';

  const session = useSession();
  const { code, hits } = session;
  session.workspace.actions.provide(codeActions(session));
  /** One item or none. A listing on its way out may still read its props, and an item keeps its last values. */
  const listed = $derived(code.file && code.position ? [{ source: code.file, at: code.position.at }] : []);
</script>

{#snippet listing()}
  {#each listed as { source, at } (source)}<Listing {source} {at} />{/each}
  {#if code.call?.cut}
    <p class="remark small warn">
      This call ran {figure(code.call.cut.statements)} statements. Values and stepping end after its first
      {figure(code.call.cut.limit)} lines, but every line that ran is marked.
    </p>
  {/if}
  {#if code.shown?.broken}<p class="remark small warn">This is the save that did not load.</p>{/if}
  <ScanStatus scan={hits.counts} doing="Counting how often each line ran" />
{/snippet}
{#snippet variables()}<Variables />{/snippet}

<section class="column grow" aria-label="Code" aria-busy={code.waiting}>
  <CodeHeader />
  <Guarded>
    {#if code.file}
      <div class="column grow body">
        {#if code.stop === undefined}
          {@render listing()}
        {:else}
          <Split
            name="lines and variables"
            direction="horizontal"
            parts={[
              [listing, 77],
              [variables, 23],
            ]}
          />
        {/if}
      </div>
    {:else}
      <NoCode />
    {/if}
  </Guarded>
</section>

<style>
  .body {
    border-top: 1px solid var(--line);
  }
  /* The last call stays under its own name until the next is here. If that takes long, it fades. */
  [aria-busy='true'] .body {
    opacity: 0.4;
    transition: opacity 0s 200ms;
  }
  .remark {
    flex: none;
    padding: 2px 10px;
    border-top: 1px solid var(--line);
  }
</style>
