<!-- @component A one-line field that clears when its text is accepted, and gives the reason when it is not. -->
<script lang="ts">
  import type { Outcome } from '../../src/server/api.ts';
  import { problemOf, settle } from '../state/outcome.ts';

  interface Props {
    label: string;
    placeholder: string;
    submit: (text: string) => Promise<Outcome<unknown>> | Outcome<unknown>;
  }
  let { label, placeholder, submit }: Props = $props();
  let text = $state('');
  let hint = $state<string>();

  async function onsubmit(event: SubmitEvent): Promise<void> {
    event.preventDefault();
    const sent = text;
    if (!sent.trim()) return;
    hint = problemOf(await settle(() => submit(sent.trim())))?.message;
    if (!hint && text === sent) text = '';
  }
</script>

<form {onsubmit}>
  <input
    class="mono"
    aria-label={label}
    aria-invalid={hint !== undefined}
    {placeholder}
    spellcheck="false"
    bind:value={text}
    oninput={() => (hint = undefined)}
  />
  {#if hint}<p class="warn small wrap" role="alert">{hint}</p>{/if}
</form>

<style>
  form {
    padding: 3px 14px;
  }
  input {
    width: 100%;
    padding-block: 3px;
    border-color: var(--line);
    background: none;
  }
</style>
