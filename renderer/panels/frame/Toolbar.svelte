<script lang="ts">
  import { useSession } from '../../state/context.ts';
  import { keyLabel } from '../../state/keys.ts';
  import ActionButton from '../../widgets/ActionButton.svelte';
  import Menu from '../../widgets/Menu.svelte';
  import LiveStatus from '../live/LiveStatus.svelte';
  import BranchMenu from './BranchMenu.svelte';
  import FilterBox from './FilterBox.svelte';

  const session = useSession();
  const { actions } = session.workspace;
  const { seed, from, options } = $derived(session.branch);
  const groups = $derived(
    ['File', 'Run', 'Help'].map((name) =>
      actions.list
        .filter(({ menu, enabled }) => menu === name && enabled)
        .map(({ id, label, key }) => ({ label, hint: key && keyLabel(key), run: () => actions.run(id) })),
    ),
  );
  const exports = [
    { label: 'Trace file', hint: '.vera.jsonl', run: () => actions.run('export') },
    { label: 'One page, with the debugger', hint: '.html', run: () => actions.run('export-page') },
  ];
</script>

<header class="row">
  <div class="row side">
    <h1 class="clip">{session.info.name}</h1>
    <span class="path mono dim clip" title={session.info.path}><bdi>{session.info.path}</bdi></span>
    {#if session.playable}
      <ActionButton action="restart">
        <span class="seed clip" title={options}>
          {from === 'save' ? 'save, ' : options ? 'options, ' : ''}seed {seed}
        </span>
      </ActionButton>
    {/if}
    <BranchMenu />
    <LiveStatus {session} />
    {#if session.info.game && !session.branch.feed}
      <span
        class={['watching dim', { broken: session.info.game.problem }]}
        title="Saving a file of the game reloads it"
      >
        <span class="wide">watching</span>
      </span>
    {/if}
  </div>
  <div class="row moves">
    <ActionButton action="previous-step" aria-label="Previous step">‹ Step</ActionButton>
    <ActionButton action="previous-effect" aria-label="Previous effect">‹ Effect</ActionButton>
    <ActionButton action="play" class="button primary" style="width: 56px">
      {session.player.playing ? 'Pause' : 'Play'}
    </ActionButton>
    <ActionButton action="next-effect" aria-label="Next effect">Effect ›</ActionButton>
    <ActionButton action="next-step" aria-label="Next step">Step ›</ActionButton>
  </div>
  <div class="row side end">
    <FilterBox />
    <ActionButton action="show-wiring" aria-pressed={session.centre.kind === 'wiring'}>Wiring</ActionButton>
    {#if session.playable}<span class="wide"><ActionButton action="save-test" /></span>{/if}
    <div class="row export">
      <ActionButton action="export">Export</ActionButton>
      {#if actions.offers('export-page')}<Menu name="Ways to export" groups={[exports]}>
          <span class="dim small">▾</span>
        </Menu>{/if}
    </div>
    <Menu name="More actions" {groups}>⋯</Menu>
  </div>
</header>

<style>
  header {
    flex: none;
    gap: 14px;
    height: 44px;
    padding: 0 14px;
    border-bottom: 1px solid var(--line);
    background: var(--bar);
  }
  h1 {
    flex: none;
    max-width: 120px;
    font-size: 14px;
    font-weight: 650;
  }
  .side {
    flex: 1 1 0;
  }
  .end {
    justify-content: flex-end;
    gap: 6px;
  }
  .moves {
    flex: none;
    gap: 6px;
  }
  .export {
    flex: none;
    gap: 0;
  }
  .export > :global(.button:has(+ .button)) {
    border-radius: 6px 0 0 6px;
  }
  .export > :global(.button + .button) {
    padding: 0 7px;
    border-left: 0;
    border-radius: 0 6px 6px 0;
  }
  /* The end of a path says more than its start. */
  .path {
    flex: 0 99 auto;
    direction: rtl;
  }
  .seed {
    display: block;
    max-width: 130px;
  }
  .watching {
    white-space: nowrap;
  }
  .watching::before {
    content: '';
    display: inline-block;
    width: 9px;
    height: 9px;
    margin-right: 6px;
    border-radius: 50%;
    background: var(--good);
  }
  .broken::before {
    background: var(--bad);
  }
  header :global([aria-pressed='true']) {
    border-color: var(--accent);
    background: var(--selected);
  }
  @media (max-width: 1280px) {
    .wide,
    .path {
      display: none;
    }
  }
</style>
