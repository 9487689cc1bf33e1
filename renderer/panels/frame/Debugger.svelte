<!-- @component The panes of one opened game or trace. -->
<script lang="ts">
  import { untrack } from 'svelte';
  import { provideSession } from '../../state/context.ts';
  import { sessionActions } from '../../state/session-actions.ts';
  import type { SessionState } from '../../state/session.svelte.ts';
  import Split from '../../widgets/Split.svelte';
  import Code from '../code/Code.svelte';
  import Compare from '../Compare.svelte';
  import Dialogs from '../dialogs/Dialogs.svelte';
  import Game from '../game/Game.svelte';
  import Log from '../game/Log.svelte';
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
{#snippet log()}<Log />{/snippet}
{#snippet tree()}<SourceTree />{/snippet}
{#snippet game()}<Game />{/snippet}
{#snippet code()}<Code />{/snippet}
{#snippet inspector()}<Inspector />{/snippet}
{#snippet left()}
  {#if session.branch.hasState}
    <Split
      name="steps and log"
      direction="vertical"
      parts={[
        [steps, 76],
        [log, 24],
      ]}
    />
  {:else}
    <Steps />
  {/if}
{/snippet}
{#snippet treeAndGame()}<Split
    name="tree beside game"
    direction="horizontal"
    parts={[
      [tree, 44],
      [game, 56],
    ]}
  />{/snippet}
{#snippet treeOverGame()}<Split
    name="tree over game"
    direction="vertical"
    parts={[
      [tree, 55],
      [game, 45],
    ]}
  />{/snippet}
{#snippet codeAndGame()}<Split
    name="code and game"
    direction="horizontal"
    parts={[
      [code, 50],
      [game, 50],
    ]}
  />{/snippet}
{#snippet centre()}
  {#if session.centre.kind === 'compare'}
    <Compare other={session.centre.other} />
  {:else if session.centre.kind === 'wiring'}
    <Wiring />
  {:else if !session.branch.hasState}
    <SourceTree />
  {:else if session.info.storedViews}
    {@render (session.enlarged === 'Game' ? game : treeOverGame)()}
  {:else if session.workspace.standalone}
    <SourceTree />
  {:else if !session.playable}
    <!-- Until a trace has its game, Code and Game only say that they need it. -->
    <Split
      name="tree and the rest"
      direction="vertical"
      parts={[
        [tree, 68],
        [codeAndGame, 32],
      ]}
    />
  {:else if session.enlarged}
    {@render { 'Source tree': tree, Game: game, Code: code }[session.enlarged]()}
  {:else}
    <Split
      name="tree and code"
      direction="vertical"
      parts={[
        [treeAndGame, 48],
        [code, 52],
      ]}
    />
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
        [left, 16],
        [centre, 60],
        [inspector, 24],
      ]}
    />
  </div>
  <Send />
</main>
<Dialogs />
