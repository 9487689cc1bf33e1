<!-- @component A one-line field that clears when its text is accepted, and gives the reason when it is not. -->
<script lang="ts">
  import type { Problem } from '../../src/server/api.ts';
  import { problemIn } from '../state/problems.ts';
  import ProblemBox from './ProblemBox.svelte';

  interface Props {
    label: string;
    placeholder: string;
    submit: (text: string) => unknown;
  }
  let { label, placeholder, submit }: Props = $props();
  let text = $state('');
  let hint = $state.raw<Problem>();

  async function onsubmit(event: SubmitEvent): Promise<void> {
    event.preventDefault();
    const sent = text;
    if (!sent.trim()) return;
    hint = await problemIn(() => submit(sent.trim()));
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
  <ProblemBox problem={hint} brief />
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
