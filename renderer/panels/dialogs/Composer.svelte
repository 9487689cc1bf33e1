<!-- @component Writes a command. The JSON is the command; the form, made from its schema, edits that JSON. -->
<script lang="ts">
  import { untrack } from 'svelte';
  import { parse, stringify } from '../../../src/values/encode.ts';
  import { isTagged, type Tagged } from '../../../src/values/tagged.ts';
  import { UserError } from '../../../src/values/user-error.ts';
  import { useSession } from '../../state/context.ts';
  import type { ComposerDialog } from '../../state/dialog.ts';
  import { parseTyped } from '../../state/problems.ts';
  import { jsonText, revise } from '../../state/prompts.ts';
  import Form from './Form.svelte';
  import { fieldsOf, initialPayload, type Field } from './schema-fields.ts';

  let { dialog }: { dialog: ComposerDialog } = $props();
  const session = useSession();
  const commands = $derived(session.info.game?.commands ?? []);
  const fieldsFor = (type: string | undefined): Field[] =>
    fieldsOf(commands.find((each) => each.type === type)?.schema);
  /** A command to take the payload from, which without a schema is all that says what the fields are. */
  const example = (type: string): Tagged | undefined =>
    [
      ...(session.scene.value?.moves ?? []),
      session.player.sent.get(type),
      session.selection.detail?.command,
      session.info.script?.next,
    ].find((command) => command?.type === type);
  const fresh = (type: string): Tagged => ({ type, ...initialPayload(fieldsFor(type)), ...example(type) });
  let text = $state(
    untrack(() =>
      jsonText(dialog.step === undefined ? fresh(dialog.command?.type ?? commands[0]?.type ?? '') : dialog.command),
    ),
  );

  function attempt(json: string): unknown {
    try {
      return parse(json);
    } catch {
      // Half typed. Sending says what is wrong with it.
      return undefined;
    }
  }
  const command = $derived.by(() => ((value) => (isTagged(value) ? value : undefined))(attempt(text)));

  function edit({ name, control }: Field, typed: string): void {
    const value = control === 'text' ? typed : control === 'number' && typed !== '' ? Number(typed) : attempt(typed);
    if (!command || (value === undefined && typed !== '')) return;
    const { [name]: _old, ...rest } = command;
    text = jsonText(value === undefined ? rest : { ...command, [name]: value });
  }

  function submit(): Promise<unknown> {
    const parsed = parseTyped(text);
    if (!isTagged(parsed)) throw new UserError('A command is an object with a string "type".');
    const { step } = dialog;
    return step === undefined
      ? session.player.send(parsed)
      : revise(session, { kind: 'command', branch: dialog.branch, step, command: parsed });
  }
</script>

<Form
  title={dialog.step === undefined ? 'Send a command' : `Edit step ${dialog.step}`}
  hint={dialog.step === undefined ? '' : 'This step and those after it are run again on a new branch.'}
  verb={dialog.step === undefined ? 'Send' : 'Apply'}
  {submit}
>
  <label>
    Command
    <select
      value={command?.type}
      data-first={dialog.command ? undefined : true}
      onchange={({ currentTarget }) => (text = jsonText(fresh(currentTarget.value)))}
    >
      {#each commands as { type } (type)}<option>{type}</option>{/each}
    </select>
  </label>
  <div class="fields">
    {#each fieldsFor(command?.type) as field (`${command?.type} ${field.name}`)}
      {const value = $derived(command?.[field.name])}
      {const oninput = $derived(({ currentTarget }: { currentTarget: { value: string } }) =>
        edit(field, currentTarget.value),
      )}
      <label>
        <span class="clip"><span class="mono">{field.name}</span> <span class="dim small">{field.hint}</span></span>
        {#if field.control === 'choice'}
          <select value={value === undefined ? '' : stringify(value)} {oninput}>
            {#if field.initial === undefined}<option value=""></option>{/if}
            {#each field.choices as choice, index (index)}<option value={stringify(choice)}>
                {String(choice)}
              </option>{/each}
          </select>
        {:else if field.control === 'json'}
          <input
            class="mono"
            spellcheck="false"
            value={value === undefined ? '' : stringify(value)}
            onchange={oninput}
          />
        {:else}
          <input type={field.control} step="any" {value} {oninput} />
        {/if}
      </label>
    {/each}
  </div>
  <label>JSON <textarea class="mono" rows="7" spellcheck="false" bind:value={text}></textarea></label>
</Form>

<style>
  .fields {
    display: grid;
    grid-template-columns: repeat(2, minmax(0, 1fr));
    gap: 10px;
  }
  .fields:not(:has(*)) {
    display: none;
  }
</style>
