<!-- @component One field of a command. A number is typed as text, since a browser's number field drops what it cannot read. -->
<script lang="ts">
  import { stringify } from '../../../src/values/encode.ts';
  import type { Entry } from './command-draft.ts';

  interface Props {
    entry: Entry;
    disabled: boolean;
    /** The user has tried to send, so a problem is shown even while they type. */
    tried: boolean;
    ontype: (text: string) => void;
  }
  let { entry, disabled, tried, ontype }: Props = $props();
  const id = $props.id();
  const { field, control, text, value } = $derived(entry);
  let focused = $state(false);
  const problem = $derived(tried || !focused ? entry.problem : undefined);
  const oninput = ({ currentTarget }: { currentTarget: { value: string } }): void => ontype(currentTarget.value);

  function onkeydown(event: KeyboardEvent): void {
    const by = { ArrowUp: 1, ArrowDown: -1 }[event.key];
    if (!by || control !== 'number' || entry.problem) return;
    event.preventDefault();
    ontype(String(Number((Number(value ?? 0) + by).toPrecision(16))));
  }
</script>

<div>
  <label>
    <span class="wrap"><span class="mono">{field.name}</span> <span class="dim small">{field.hint}</span></span>
    {#if control === 'choice'}
      <select value={text} {disabled} {oninput}>
        {#if !field.required || text === ''}<option value="">(left out)</option>{/if}
        {#each field.choices as choice, index (index)}
          <option value={stringify(choice)}>{typeof choice === 'string' ? choice : stringify(choice)}</option>
        {/each}
      </select>
    {:else}
      <input
        class={{ mono: control === 'json' }}
        role={control === 'number' ? 'spinbutton' : undefined}
        aria-valuenow={control === 'number' && typeof value === 'number' ? value : undefined}
        aria-invalid={problem !== undefined}
        aria-describedby={problem && id}
        placeholder={disabled || entry.problem ? '' : value === undefined ? 'left out' : 'empty text'}
        spellcheck="false"
        autocomplete="off"
        value={text}
        {disabled}
        {oninput}
        {onkeydown}
        onfocus={() => (focused = true)}
        onblur={() => (focused = false)}
      />
    {/if}
  </label>
  {#if problem}<p class="warn small wrap" {id}>{problem}</p>{/if}
</div>
