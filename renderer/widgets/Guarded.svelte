<!-- @component Keeps data that cannot be drawn, such as a malformed view, from taking the whole window down. -->
<script lang="ts">
  import type { Snippet } from 'svelte';
  import Empty from './Empty.svelte';

  let { children }: { children: Snippet } = $props();
</script>

<svelte:boundary>
  {@render children()}
  {#snippet failed(error, reset)}
    <Empty title="This could not be drawn">
      {String(error)}
      {#snippet next()}<button class="button" onclick={reset}>Try again</button>{/snippet}
    </Empty>
  {/snippet}
</svelte:boundary>
