<!-- @component Writes a command, in a form made from its schema or as JSON. Each shows what was typed in the other. -->
<script lang="ts">
  import { untrack } from 'svelte';
  import type { Tagged } from '../../../src/values/tagged.ts';
  import { useSession } from '../../state/context.ts';
  import type { ComposerDialog } from '../../state/dialog.ts';
  import { revise } from '../../state/prompts.ts';
  import { jsonText } from '../../state/typed.ts';
  import { baseOf, commandOf, draftOf, entriesOf, jsonOf, type Draft } from './command-draft.ts';
  import Form from './Form.svelte';
  import FormField from './FormField.svelte';
  import { fieldsOf, initialPayload, type Field } from './schema-fields.ts';

  let { dialog }: { dialog: ComposerDialog } = $props();
  const session = useSession();
  const commands = $derived(session.info.game?.commands ?? []);
  const fieldsFor = (type: string | undefined): Field[] =>
    fieldsOf(commands.find((each) => each.type === type)?.schema);
  /** A command to take the payload from, which without a schema is all that says what the fields are. */
  const example = (type: string): Tagged | undefined =>
    [
      ...(session.scene.value?.moves.map(({ command }) => command) ?? []),
      session.player.sent.get(type),
      session.selection.detail?.command,
      session.info.script?.next,
    ].find((command) => command?.type === type);
  const fresh = (type: string): Tagged => ({ type, ...initialPayload(fieldsFor(type)), ...example(type) });
  const first = untrack(() =>
    dialog.step === undefined ? fresh(dialog.command?.type ?? commands[0]?.type ?? '') : dialog.command,
  );

  let draft = $state.raw(draftOf(jsonText(first)));
  /** It stays while the JSON is half typed, so that the fields do not come and go. */
  let type = $state(first?.type ?? '');
  let tried = $state(false);
  /** What was written for other commands, in case the user comes back to them. */
  const drafts: Record<string, Draft> = Object.create(null);
  const entries = $derived(entriesOf(draft, fieldsFor(type)));
  const halfTyped = $derived(!baseOf(draft));

  function choose(next: string): void {
    drafts[type] = draft;
    type = next;
    draft = drafts[next] ?? draftOf(jsonText(fresh(next)));
  }

  function typeJson(json: string): void {
    draft = draftOf(json);
    type = baseOf(draft)?.type ?? type;
  }

  function submit(): Promise<unknown> {
    tried = true;
    const command = commandOf(draft, entries);
    const { step } = dialog;
    return step === undefined
      ? session.player.send(command)
      : revise(session, { kind: 'command', branch: dialog.branch, step, command });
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
      value={type}
      data-first={dialog.command ? undefined : true}
      onchange={({ currentTarget }) => choose(currentTarget.value)}
    >
      {#each new Set([...commands.map((each) => each.type), type]) as name (name)}<option>{name}</option>{/each}
    </select>
  </label>
  <div class="fields">
    {#each entries as entry (`${type} ${entry.field.name}`)}
      <FormField
        {entry}
        {tried}
        disabled={halfTyped}
        ontype={(text) => (draft = { ...draft, typed: new Map([...draft.typed, [entry.field.name, text]]) })}
      />
    {/each}
  </div>
  <label>
    JSON
    <textarea
      class="mono"
      rows="7"
      spellcheck="false"
      value={jsonOf(draft, entries)}
      oninput={({ currentTarget }) => typeJson(currentTarget.value)}></textarea>
  </label>
</Form>

<style>
  .fields {
    display: grid;
    grid-template-columns: repeat(2, minmax(0, 1fr));
    gap: 10px;
  }
  .fields:not(:has(:global(*))) {
    display: none;
  }
</style>
