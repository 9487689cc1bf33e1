<script lang="ts">
  import { useSession } from '../../state/context.ts';
  import type { Tab } from '../../state/inspection.svelte.ts';
  import { figure } from '../../state/words.ts';
  import Empty from '../../widgets/Empty.svelte';
  import TabSet from '../../widgets/TabSet.svelte';
  import ChangesTab from './ChangesTab.svelte';
  import RuleTab from './RuleTab.svelte';
  import StateTab from './StateTab.svelte';
  import WhyTab from './WhyTab.svelte';

  const session = useSession();
  const { inspection } = session;
  let changes = $state<number>();
  const tabs = $derived<{ id: Tab; label: string; badge?: string | undefined }[]>([
    { id: 'changes', label: 'Changes', badge: changes ? figure(changes) : undefined },
    { id: 'state', label: 'State' },
    { id: 'why', label: 'Why' },
    { id: 'rule', label: 'Rule' },
  ]);
</script>

<section class="column grow" aria-label="Inspector">
  <TabSet name="Inspector" {tabs} bind:value={inspection.tab}>
    {#snippet panel(id)}
      {#if id === 'changes'}<ChangesTab ontotal={(total) => (changes = total)} />
      {:else if id === 'rule'}<RuleTab />
      {:else if !session.branch.hasState}
        <Empty title="This trace has no state">
          It holds effects only. Their payloads and causes are under Changes.
        </Empty>
      {:else if id === 'state'}<StateTab />
      {:else}<WhyTab />{/if}
    {/snippet}
  </TabSet>
</section>
