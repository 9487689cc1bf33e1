<!-- @component A string that is too long for its row. -->
<script lang="ts">
  import type { Root } from '../../../src/server/api.ts';
  import { formatValue } from '../../../src/values/format.ts';
  import type { Path } from '../../../src/values/path.ts';
  import { useSession } from '../../state/context.ts';
  import ProblemBox from '../../widgets/ProblemBox.svelte';

  let { root, path }: { root: Root; path: Path } = $props();
  const LONGEST = 20_000;
  const session = useSession();
  const answer = session.ask('value', () => [session.branch.id, root, path]);
</script>

<ProblemBox problem={answer.problem} />
{#if answer.value !== undefined}<p class="mono wrap">{formatValue(answer.value, LONGEST)}</p>{/if}

<style>
  p {
    padding: 0 14px 4px 20px;
  }
</style>
