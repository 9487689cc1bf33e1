<!-- @component The button at the end of a row that copies its path or a value. It shows when the row is pointed at. -->
<script lang="ts" module>
  import type { Root } from '../../src/server/api.ts';
  import type { Path } from '../../src/values/path.ts';

  /** A value on show. Unless its preview holds it, it is fetched from `path` under `root`. */
  export interface Copyable {
    name: string;
    preview: { value?: unknown } | undefined;
    root: Root | undefined;
    path: Path;
  }
</script>

<script lang="ts">
  import { stringify } from '../../src/values/encode.ts';
  import { formatPath } from '../../src/values/path.ts';
  import { fail } from '../../src/values/user-error.ts';
  import { useSession } from '../state/context.ts';
  import Menu from './Menu.svelte';
  import { settled } from './settled.svelte.ts';

  let { path, values }: { path: Path; values: Copyable[] } = $props();
  const session = useSession();
  const { workspace } = session;
  const isSettled = settled();
  const text = $derived(formatPath(path));

  const copy = (name: string, get: () => Promise<string> | string) => ({
    label: `Copy ${name}`,
    run: () =>
      workspace.attempt(async () => {
        const refused = (): never => fail('BAD_INPUT', 'The browser does not let this page use the clipboard.');
        await navigator.clipboard.writeText(await get()).catch(refused);
        workspace.note = `Copied the ${name}.`;
      }),
  });
  const items = $derived(
    values.flatMap(({ name, preview, root, path }) => {
      if (preview && 'value' in preview) return copy(name, () => stringify(preview.value));
      return preview && root
        ? copy(name, () => workspace.api.value(session.branch.id, root, path).then(stringify))
        : [];
    }),
  );
</script>

<span class="copy">
  {#if isSettled.current}<Menu name="Copy…" look="quiet" groups={[[...items, copy('path', () => text)]]}>
      <svg width="12" height="12" viewBox="0 0 12 12" fill="none" stroke="currentColor" aria-hidden="true">
        <rect x="3.5" y="3.5" width="8" height="8" rx="1.5" /><path d="M0.5 8.5v-6a2 2 0 0 1 2-2h6" />
      </svg>
    </Menu>{/if}
</span>

<style>
  .copy {
    display: flex;
    flex: none;
    width: 22px;
    height: 22px;
    font-family: var(--sans);
  }
  .copy > :global(.quiet) {
    display: grid;
    place-items: center;
    height: 22px;
    padding: 0;
    opacity: 0;
  }
  :global(:is(:hover, :focus-within)) > .copy > :global(.quiet),
  .copy > :global([aria-expanded='true']) {
    opacity: 1;
  }
  /* A row of a virtual list would otherwise clip the menu. */
  :global(.list .slot):has(.copy) {
    contain: size;
  }
</style>
