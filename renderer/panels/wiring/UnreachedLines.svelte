<!-- @component The lines that no play reached, by file. -->
<script lang="ts">
  import type { LineRange } from '../../../src/server/api.ts';
  import { printable } from '../../../src/values/format.ts';
  import { useSession } from '../../state/context.ts';
  import Section from '../../widgets/Section.svelte';

  let { ranges }: { ranges: LineRange[] } = $props();
  const { code } = useSession();
  const files = $derived([...new Set(ranges.map(({ file }) => file))]);
</script>

{#if ranges.length > 0}
  <Section name="Lines never reached">
    <ul>
      {#each files as file (file)}
        <li class="line">
          <span class="mono wrap">{printable(file)}</span>
          {#each ranges.filter((range) => range.file === file) as { line, endLine } (line)}
            {const lines = $derived(endLine > line ? `${line}–${endLine}` : line)}
            <button
              class="link mono"
              aria-label="{printable(file)}:{lines}"
              onclick={() => code.showSource({ file, line })}
            >
              {lines}
            </button>
          {/each}
        </li>
      {/each}
    </ul>
  </Section>
{/if}

<style>
  li {
    flex-wrap: wrap;
    gap: 0 12px;
  }
  span {
    min-width: 110px;
  }
</style>
