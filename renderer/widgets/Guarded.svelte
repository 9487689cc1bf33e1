<!-- @component Keeps an error in drawing one pane from taking the whole window down. -->
<script lang="ts">
  import type { Snippet } from 'svelte';
  import { problemOf } from '../../src/values/user-error.ts';
  import ProblemBox from './ProblemBox.svelte';

  let { children }: { children: Snippet } = $props();
</script>

<svelte:boundary>
  {@render children()}
  {#snippet failed(error, reset)}
    <ProblemBox problem={problemOf(error)} note="This pane could not be drawn.">
      <button class="button" onclick={reset}>Try again</button>
    </ProblemBox>
  {/snippet}
</svelte:boundary>
