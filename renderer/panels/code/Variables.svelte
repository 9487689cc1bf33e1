<!-- @component The call stack at the current stop, and the variables of one of its functions just before its line. -->
<script lang="ts">
  import { equal } from '../../../src/values/equal.ts';
  import { useSession } from '../../state/context.ts';
  import { query } from '../../state/query.svelte.ts';
  import Capped from '../../widgets/Capped.svelte';
  import ProblemBox from '../../widgets/ProblemBox.svelte';
  import Section from '../../widgets/Section.svelte';
  import Variable from './Variable.svelte';

  const session = useSession();
  const { code } = session;
  const { call, stack, shown } = $derived(code);
  const level = $derived(code.position?.level ?? 0);
  const { api } = session.workspace;
  let asked: Parameters<typeof api.variables> | undefined;
  const answer = query(
    () => {
      if (!code.waiting && shown?.target && stack.length > 0) asked = [shown.branch, shown.target, stack[0]!];
      return asked;
    },
    () => shown?.version,
    async ([branch, target, stop]) => {
      const cameWithLines = equal([branch, target, stop], [shown?.branch, shown?.target, call?.variables?.[0]?.stop]);
      return cameWithLines ? call!.variables! : api.variables(branch, target, stop);
    },
  );
  // While the next line's are on their way, those of the last stay, but never those of another function.
  const entry = $derived.by(() => {
    const found = equal(answer.args?.slice(0, 2), [shown?.branch, shown?.target]) ? answer.value?.[level] : undefined;
    return found && call?.stops[found.stop]?.frame === call?.stops[code.stop!]?.frame ? found : undefined;
  });
</script>

<!-- svelte-ignore a11y_no_noninteractive_tabindex (the keyboard must be able to scroll it) -->
<div class="scroll" role="group" aria-label="Calls and variables" tabindex="0">
  <Section name="Calls">
    <Capped items={stack} first={8}>
      {#snippet item(stop, index)}
        {const { file, line, frame, depth } = $derived(call!.stops[stop]!)}
        <button class="line mono" aria-current={index === level} onclick={() => code.goTo(stack[0], index)}>
          <span class="name wrap">{depth === 0 ? `${call!.kind} ${call!.name}` : call!.frames[frame]!.name}</span>
          <span class="dim clip place">{file.split('/').at(-1)}:{line}</span>
        </button>
      {/snippet}
    </Capped>
  </Section>
  <Section name="Variables">
    {#snippet aside()}{#if entry}<span class="dim small when">before line {entry.line}</span>{/if}{/snippet}
    {#if entry}
      {#each entry.variables as variable (variable.name)}
        <Variable row={{ ...variable, path: [variable.name] }} asked={answer.args!} {level} />
      {:else}
        <p class="dim">None.</p>
      {/each}
    {:else if !code.waiting}
      <ProblemBox problem={answer.problem} brief />
    {/if}
  </Section>
</div>

<style>
  .scroll {
    container-type: inline-size;
  }
  .scroll :global(.line) {
    min-height: 21px;
    padding-inline: 10px;
  }
  .scroll :global(.section) {
    padding-bottom: 2px;
  }
  .place {
    margin-left: auto;
  }
  @container (max-width: 180px) {
    .when {
      display: none;
    }
  }
  button {
    flex-wrap: wrap;
    gap: 0 8px;
    font-size: 11.5px;
  }
</style>
