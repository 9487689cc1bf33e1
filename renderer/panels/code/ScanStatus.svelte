<!-- @component How far a replay of the branch has got, with Cancel, and what it had to leave out. -->
<script lang="ts">
  import type { Problem, ScanProgress } from '../../../src/server/api.ts';
  import { count, figure } from '../../state/words.ts';
  import ProblemBox from '../../widgets/ProblemBox.svelte';

  interface Props {
    scan: {
      value: (ScanProgress & { unfinished: boolean }) | undefined;
      problem: Problem | undefined;
      cancelled: boolean;
    };
    doing: string;
  }
  let { scan, doing }: Props = $props();
  const SLOW_MS = 200;
  const progress = $derived(scan.value);
  const unfinished = $derived(progress?.unfinished);
  let slow = $state(false);
  const cancel = (cancelled: boolean) => Object.assign(scan, { cancelled });

  $effect(() => {
    const timer = unfinished && setTimeout(() => (slow = true), SLOW_MS);
    return () => (clearTimeout(timer || undefined), (slow = false));
  });
</script>

{#if progress && unfinished && slow}
  <div class="row status small dim">
    <span class="clip">
      {scan.cancelled ? 'Cancelled after' : `${doing}:`}
      {figure(progress.scanned)} of {count(progress.steps, 'step')}
    </span>
    <progress class="grow" aria-label={doing} max={progress.steps} value={progress.scanned}></progress>
    <button class="quiet" onclick={() => cancel(!scan.cancelled)}>{scan.cancelled ? 'Go on' : 'Cancel'}</button>
  </div>
{:else if progress?.differs}
  <p class="status small warn wrap">{progress.differs}</p>
{:else if progress?.skipped.length}
  {const { skipped } = $derived(progress)}
  <p class="status small warn">
    Not counted, as too long to run again: step {skipped.slice(0, 5).map(figure).join(', ')}{skipped.length > 5
      ? '…'
      : '.'}
  </p>
{:else if scan.problem}
  <div class="status"><ProblemBox problem={scan.problem} brief /></div>
{/if}

<style>
  .status {
    flex: none;
    padding: 2px 10px;
    border-top: 1px solid var(--line);
    font-family: var(--sans);
  }
  progress {
    height: 10px;
    accent-color: var(--accent-fill);
  }
</style>
