<script lang="ts">
  import { useWorkspace } from '../../state/context.ts';
  import Modal from '../../widgets/Modal.svelte';
  import EarlierRuns from '../frame/EarlierRuns.svelte';
  import AttachLines from '../live/AttachLines.svelte';
  import ScenarioList from '../scenarios/ScenarioList.svelte';
  import ChooseBranch from './ChooseBranch.svelte';
  import Composer from './Composer.svelte';
  import Help from './Help.svelte';
  import Palette from './Palette.svelte';
  import Picker from './Picker.svelte';
  import Prompt from './Prompt.svelte';

  const workspace = useWorkspace();
</script>

<!-- Each dialog is made afresh, and keeps its own description while it closes. -->
{#each workspace.dialog ? [workspace.dialog] : [] as dialog (dialog)}
  {#if dialog.kind === 'prompt'}<Prompt {dialog} />
  {:else if dialog.kind === 'picker'}<Picker {dialog} />
  {:else if dialog.kind === 'palette'}<Palette />
  {:else if dialog.kind === 'help'}<Help />
  {:else if dialog.kind === 'earlier-runs'}<Modal title="Earlier runs" width={640}><EarlierRuns alone /></Modal>
  {:else if dialog.kind === 'attach' && workspace.live}
    <Modal title="Attach a running game" width={680}><AttachLines live={workspace.live} /></Modal>
  {:else if workspace.session}
    {#if dialog.kind === 'composer'}<Composer {dialog} />
    {:else if dialog.kind === 'scenarios'}<ScenarioList saved={dialog.saved} />
    {:else if dialog.kind === 'compare'}<ChooseBranch />
    {/if}
  {/if}
{/each}
