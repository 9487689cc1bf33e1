import { on } from 'svelte/events';
import { parse, stringify } from '../../src/values/encode.ts';
import { browserStorage } from './browser-storage.ts';
import type { SessionState } from './session.svelte.ts';

function bookmarkOf({ branch, selection, inspection, filter, viewport, centre }: SessionState) {
  const { tab, scope, search, whyPath, whyFrom } = inspection;
  return {
    run: [branch.id, branch.revision].join(),
    address: location.hash,
    place: selection.place,
    view: { from: viewport.from, span: viewport.span },
    centre,
    filter: filter.text,
    inspector: { tab, scope, search, whyPath, whyFrom },
    expanded: [...inspection.expanded],
  };
}

/** Carries the user's place over a reload of the page. Gives the address that the page had then, if it need not be followed. */
export function keepBookmark(session: SessionState): string | undefined {
  const { branch, selection, inspection, filter, viewport, workspace } = session;
  const key = `place ${location.pathname} ${session.info.id}`;
  const storage = browserStorage('sessionStorage');
  let saved = parse(storage?.getItem(key) ?? 'null') as ReturnType<typeof bookmarkOf> | null;
  // An exported page may since have been written again from another run, so there the address alone gives the place.
  if (workspace.standalone && saved?.address !== location.hash) saved = null;
  if (saved) {
    Object.assign(inspection, saved.inspector);
    for (const row of saved.expanded) inspection.expanded.add(row);
    filter.text = saved.filter;
    if (saved.centre.kind !== 'compare' || session.branchById(saved.centre.other)) session.centre = saved.centre;
  }
  $effect(() => on(window, 'pagehide', () => storage?.setItem(key, stringify(bookmarkOf(session)))));
  if (workspace.standalone) return undefined;
  if (saved?.run === [branch.id, branch.revision].join()) {
    selection.select(saved.place);
    viewport.show(saved.view.from, saved.view.span);
  }
  return saved?.address;
}
