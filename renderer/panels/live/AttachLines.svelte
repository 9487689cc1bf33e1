<!-- @component The two lines that attach a running game to this window. -->
<script lang="ts">
  import type { LiveInfo } from '../../../src/server/api.ts';

  let { live }: { live: LiveInfo } = $props();
  const lines = $derived(`import { attach } from 'vera-kit/live';\nattach(engine, '${live.address}');`);
  let copied = $state('');

  function copy(text: string, what: string): void {
    navigator.clipboard.writeText(text).then(
      () => (copied = `Copied ${what}.`),
      () => (copied = 'Select the text to copy it.'),
    );
  }
</script>

<div class="stack">
  <p>Add these lines to your game, in a browser page or in Node, at any point after it has made its engine.</p>
  <pre class="wrap">{lines}</pre>
  <div class="row">
    <button class="button primary" data-first onclick={() => copy(lines, 'the lines')}>Copy the lines</button>
    <button class="button" onclick={() => copy(live.address, 'the address')}>Copy the address</button>
    <span class="dim" role="status">{copied}</span>
  </div>
  {#if live.notice}<p class="warn">{live.notice}</p>{/if}
  <p class="dim">
    Each run arrives as a branch, beside whatever is open. The address only receives steps{live.notice
      ? ''
      : ', and stays the same when the debugger restarts'}.
  </p>
</div>

<style>
  pre {
    padding: 10px 12px;
    border: 1px solid var(--line);
    border-radius: 6px;
    background: var(--card);
  }
</style>
