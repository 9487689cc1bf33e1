<script lang="ts">
  import { useWorkspace } from '../../state/context.ts';
  import { keyLabel } from '../../state/keys.ts';
  import Modal from '../../widgets/Modal.svelte';

  const { actions } = useWorkspace();
  const keyed = actions.list.filter(({ key }) => key);
  const FILTERS = [
    ['type:Combat.*  domain:Item', 'by name'],
    ['source:dropLoot  command:Attack', 'by cause'],
    ['turn:3..7  step>10', 'by number'],
    ['amount>5  name~wolf', 'by payload'],
    ['changed:player.hp<5', 'by what changed'],
    ['is:failed  is:rejected  is:noop', 'by outcome'],
    ['-type:Move  domain:Item,Quest', 'not; either'],
  ];
</script>

<Modal title="Keys and filter syntax" width={920}>
  <div class="columns">
    {#each new Set(keyed.map(({ menu }) => menu)) as name (name)}
      <div class="group">
        <h3 class="caption">{name}</h3>
        {#each keyed.filter(({ menu }) => menu === name) as { id, label, key } (id)}
          <p class="row"><span class="grow clip">{label}</span><kbd>{keyLabel(key!)}</kbd></p>
        {/each}
      </div>
    {/each}
  </div>
  <h3 class="caption">Filter: an effect must match every term</h3>
  <div class="filters">
    {#each FILTERS as [example, meaning] (example)}<p class="row">
        <code class="grow wrap">{example}</code><span class="dim">{meaning}</span>
      </p>{/each}
  </div>
  <p class="dim">
    On the timeline, drag to scrub, use the wheel to zoom, and drag with Shift to pan. Hollow marks come from reactions.
  </p>
</Modal>

<style>
  .columns {
    columns: 3;
    column-gap: 28px;
  }
  .filters {
    margin-bottom: 10px;
    columns: 2;
    column-gap: 28px;
  }
  .group {
    padding-bottom: 12px;
    break-inside: avoid;
  }
  .row {
    min-height: 20px;
  }
</style>
