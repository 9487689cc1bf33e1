<!-- @component The panes of one opened game or trace. -->
<script lang="ts">
  import { untrack } from 'svelte';
  import { provideSession } from '../../state/context.ts';
  import { sessionActions } from '../../state/session-actions.ts';
  import type { SessionState } from '../../state/session.svelte.ts';
  import Split from '../../widgets/Split.svelte';
  import Compare from '../Compare.svelte';
  import Dialogs from '../dialogs/Dialogs.svelte';
  import Game from '../game/Game.svelte';
  import Inspector from '../inspector/Inspector.svelte';
  import Send from '../Send.svelte';
  import SourceTree from '../SourceTree.svelte';
  import Steps from '../Steps.svelte';
  import Timeline from '../Timeline.svelte';
  import Wiring from '../wiring/Wiring.svelte';
  import Notices from './Notices.svelte';
  import Toolbar from './Toolbar.svelte';

  let props: { session: SessionState } = $props();
  const session = provideSession(untrack(() => props.session));
  session.workspace.actions.provide(sessionActions(session));
</script>

{#snippet steps()}<Steps />{/snippet}
{#snippet tree()}<SourceTree />{/snippet}
{#snippet game()}<Game />{/snippet}
{#snippet inspector()}<Inspector />{/snippet}
{#snippet centre()}
  {#if session.centre.kind === 'compare'}
    <Compare other={session.centre.other} />
  {:else if session.centre.kind === 'wiring'}
    <Wiring />
  {:else if session.branch.hasState}
    <Split
      name="tree and game"
      direction="vertical"
      parts={[
        [tree, 62],
        [game, 38],
      ]}
    />
  {:else}
    <SourceTree />
  {/if}
{/snippet}

<Toolbar />
<Notices />
<main class="column grow">
  <Timeline />
  <div class="column grow">
    <Split
      name="panes"
      direction="horizontal"
      parts={[
        [steps, 17],
        [centre, 58],
        [inspector, 25],
      ]}
    />
  </div>
  <Send />
</main>
<Dialogs />
