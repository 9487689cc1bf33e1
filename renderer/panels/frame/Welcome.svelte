<script lang="ts">
  import type { FileEntry } from '../../../src/server/api.ts';
  import { useWorkspace } from '../../state/context.ts';
  import { openPath } from '../../state/files.ts';
  import { query } from '../../state/query.svelte.ts';
  import ActionButton from '../../widgets/ActionButton.svelte';
  import ProblemBox from '../../widgets/ProblemBox.svelte';
  import EarlierRuns from './EarlierRuns.svelte';

  const workspace = useWorkspace();
  const { api } = workspace;
  const home = query(
    () => true,
    () => workspace.connections,
    () => api.home(),
  );
</script>

{#snippet files(name: string, entries: FileEntry[])}
  {#if entries.length > 0}
    <section aria-label={name}>
      <h2 class="caption">{name}</h2>
      {#each entries.slice(0, 6) as { name, path } (path)}
        <button class="option" title={path} onclick={() => openPath(workspace, path)}>
          <span class="name clip">{name}</span><span class="path grow clip dim mono"><bdi>{path}</bdi></span>
        </button>
      {/each}
    </section>
  {/if}
{/snippet}

<main class="scroll">
  <div class="stack page">
    <div class="row title">
      <img src={new URL('../../icon.svg', import.meta.url).href} alt="" width="40" height="40" />
      <div>
        <h1>VERA debugger</h1>
        <p class="dim">Step a turn-based game, and see why each value is what it is.</p>
      </div>
    </div>
    <div class="target stack">
      <p><ActionButton action="open" class="button primary">Open a game, a trace or a save…</ActionButton></p>
      <p class="dim">You can also drop a trace or a player’s save here, or paste what a Rust VERA game printed.</p>
      <p><ActionButton action="attach" class="link" /></p>
    </div>
    <ProblemBox problem={home.problem} />
    {@render files('Recent', home.value?.recent ?? [])}
    <EarlierRuns />
    {@render files('Examples', home.value?.examples ?? [])}
  </div>
</main>

<style>
  .page {
    gap: 20px;
    max-width: 620px;
    margin: 10vh auto 30px;
    padding: 0 20px;
  }
  .title {
    gap: 14px;
  }
  h1 {
    font-size: 20px;
    font-weight: 650;
  }
  h2 {
    margin: 0 9px 4px;
  }
  .target {
    padding: 28px;
    border: 1.5px dashed var(--line-strong);
    border-radius: 10px;
    text-align: center;
  }
  .name {
    flex: none;
    width: 150px;
  }
  .path {
    direction: rtl;
    text-align: left;
  }
</style>
