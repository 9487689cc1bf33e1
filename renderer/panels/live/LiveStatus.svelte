<!-- @component Whether steps are still arriving on this branch, and the way to a run that is live elsewhere. -->
<script lang="ts">
  import { showRun } from '../../state/live.ts';
  import type { SessionState } from '../../state/session.svelte.ts';

  let { session }: { session: SessionState } = $props();
  const WORDS = { game: ['disconnected', 'connected'], file: ['not following', 'following'] };
  const { feed } = $derived(session.branch);
  const newer = $derived(
    session.info.branches.findLast(({ id, feed }) => feed && (feed.connected || id > session.branch.id)),
  );
</script>

<span class="row" role="status" aria-label="Live">
  {#if feed}<span class={['state dim', { on: feed.connected }]}>{WORDS[feed.source][Number(feed.connected)]}</span>{/if}
  {#if newer && newer.id !== session.branch.id}
    <button class={['button state', { on: newer.feed?.connected }]} onclick={() => showRun(session, newer.id)}>
      Show {newer.name}
    </button>
  {/if}
</span>

<style>
  .row {
    flex: none;
  }
  .row:not(:has(*)) {
    position: absolute;
  }
  .state::before {
    content: '';
    display: inline-block;
    width: 9px;
    height: 9px;
    box-sizing: border-box;
    margin-right: 7px;
    border: 1.5px solid var(--dim);
    border-radius: 50%;
  }
  @media (width < 1300px) {
    span.state {
      font-size: 0;
    }
  }
  .on::before {
    border-color: var(--good);
    background: var(--good);
  }
</style>
