<!-- @component One line above the panes, with what can be done about it. It can be dismissed. -->
<script lang="ts">
  interface Props {
    text: string;
    action?: { label: string; run(): unknown } | undefined;
    ondismiss?: () => unknown;
  }
  let { text, action, ondismiss }: Props = $props();
  let dismissed = $state(false);
</script>

{#if !dismissed}
  <p class="notice row" role="status">
    <span class="grow wrap">{text}</span>
    {#if action}<button class="button" onclick={action.run}>{action.label}</button>{/if}
    <button class="quiet" aria-label="Dismiss" onclick={() => ((dismissed = true), ondismiss?.())}>✕</button>
  </p>
{/if}

<style>
  button {
    flex: none;
  }
  .button {
    height: 24px;
  }
</style>
