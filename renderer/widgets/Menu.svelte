<script lang="ts" module>
  export interface MenuItem {
    label: string;
    hint?: string | undefined;
    disabled?: boolean;
    checked?: boolean;
    run(): unknown;
  }
</script>

<script lang="ts">
  import { DropdownMenu } from 'bits-ui';
  import type { Snippet } from 'svelte';
  import Keyed from './Keyed.svelte';

  interface Props {
    name: string;
    groups: MenuItem[][];
    /** The trigger's class. */
    look?: string;
    style?: string | undefined;
    children?: Snippet | undefined;
  }
  let { name, groups, look = 'button', style, children }: Props = $props();
  /** Each row of a list has a menu, and few are ever opened. */
  let used = $state(false);
</script>

<DropdownMenu.Root onOpenChange={() => (used = true)}>
  <DropdownMenu.Trigger class={look} {style} aria-label={name} title={name}>
    {@render children?.()}
  </DropdownMenu.Trigger>
  {#if used}
    <DropdownMenu.Content
      strategy="fixed"
      class="floating menu"
      align="start"
      sideOffset={4}
      collisionPadding={8}
      preventScroll={false}
    >
      {#each groups.filter((items) => items.length > 0) as items, group (group)}
        {#if group > 0}<DropdownMenu.Separator class="separator" />{/if}
        <Keyed {items} keyOf={({ label }) => label}>
          {#snippet item(choice)}
            <DropdownMenu.Item class="option" disabled={choice.disabled ?? false} onSelect={choice.run}>
              {#if choice.checked !== undefined}<span class="tick" aria-hidden="true">
                  {choice.checked ? '✓' : ''}
                </span>{/if}
              <span class="grow clip">{choice.label}</span>
              {#if choice.hint}<span class="dim small">{choice.hint}</span>{/if}
            </DropdownMenu.Item>
          {/snippet}
        </Keyed>
      {/each}
    </DropdownMenu.Content>{/if}
</DropdownMenu.Root>

<style>
  :global(.menu) {
    min-width: 240px;
    max-width: 460px;
    max-height: 80vh;
    padding: 5px;
    overflow: auto;
    outline: none;
  }
  :global(.separator) {
    height: 1px;
    margin: 5px 0;
    background: var(--line);
  }
  .tick {
    width: 10px;
    color: var(--accent);
  }
</style>
