<script lang="ts">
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
  const { recent, examples } = $derived(home.value ?? { recent: [], examples: [] });
</script>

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
      <p class="row ways">
        <ActionButton action="open" class="button primary">Open a game, a trace or a save…</ActionButton>
        <ActionButton action="attach" class="link" />
      </p>
      <p class="dim">You can also drop a trace or a player’s save here, or paste what a Rust VERA game printed.</p>
    </div>
    <ProblemBox problem={home.problem} />
    <div class="lists">
      {#if recent.length > 0}
        <section aria-label="Recent">
          <h2 class="caption">Recent</h2>
          {#each recent.slice(0, 6) as { name, path } (path)}
            <button class="option" title={path} onclick={() => openPath(workspace, path)}>
              <span class="name clip">{name}</span><span class="path grow clip dim mono"><bdi>{path}</bdi></span>
            </button>
          {/each}
        </section>
      {/if}
      <EarlierRuns />
    </div>
    {#if examples.length > 0}
      <section aria-label="Examples">
        <h2 class="caption">Examples</h2>
        <div class="examples">
          {#each examples as { name, lesson, picture } (name)}
            <button class="column" onclick={() => workspace.attempt(() => api.openExample(name))}>
              <img src="data:image/svg+xml,{encodeURIComponent(picture)}" alt="" />
              <strong>{name}</strong>
              <span class="dim small">{lesson}</span>
            </button>
          {/each}
        </div>
        <p class="dim small note">Each opens as a copy of your own, which you can change.</p>
      </section>
    {/if}
  </div>
</main>

<style>
  .page {
    gap: 20px;
    max-width: 1000px;
    margin: 7vh auto 30px;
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
    margin: 4px 9px;
  }
  .target {
    padding: 20px;
    border: 1.5px dashed var(--line-strong);
    border-radius: 10px;
    text-align: center;
  }
  .ways {
    flex-wrap: wrap;
    justify-content: center;
    gap: 8px 18px;
  }
  /* Side by side and of a bounded height, so that the examples stay in sight. */
  .lists {
    display: grid;
    grid-template-columns: repeat(auto-fit, minmax(min(440px, 100%), 1fr));
    gap: 20px;
    --runs-height: 145px;
  }
  .lists:not(:has(:global(section))) {
    display: none;
  }
  .name {
    flex: none;
    min-width: 130px;
    max-width: 60%;
  }
  .examples {
    display: grid;
    grid-template-columns: repeat(auto-fit, minmax(150px, 1fr));
    gap: 2px;
  }
  .examples button {
    gap: 2px;
    padding: 9px;
    border-radius: 10px;
  }
  .examples button:hover {
    background: var(--selected);
  }
  .examples img {
    width: 100%;
    aspect-ratio: 8 / 5;
    margin-bottom: 5px;
    border-radius: 6px;
  }
  strong {
    font-weight: 600;
  }
  .note {
    margin: 4px 9px 0;
  }
  .path {
    direction: rtl;
    text-align: left;
  }
  @media (max-height: 760px) {
    .page {
      gap: 12px;
      margin-block: 14px;
    }
    .target {
      padding: 10px;
    }
  }
</style>
