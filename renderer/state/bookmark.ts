import { on } from 'svelte/events';
import { parse, stringify } from '../../src/values/encode.ts';
import type { SessionState } from './session.svelte.ts';

function bookmarkOf({ branch, selection, inspection, filter, viewport, centre }: SessionState) {
  const { tab, scope, search, whyPath, whyFrom } = inspection;
  return {
    run: [branch.id, branch.revision].join(),
    place: selection.place,
    view: { from: viewport.from, span: viewport.span },
    centre,
    filter: filter.text,
    inspector: { tab, scope, search, whyPath, whyFrom },
    expanded: [...inspection.expanded],
  };
}

/** Carries the user's place over a reload of the page. Gives what stops it. */
export function keepBookmark(session: SessionState): () => void {
  const { branch, selection, inspection, filter, viewport } = session;
  const key = `place ${location.pathname} ${session.info.id}`;
  const saved = parse(sessionStorage.getItem(key) ?? 'null') as ReturnType<typeof bookmarkOf> | null;
  if (saved) {
    Object.assign(inspection, saved.inspector);
    for (const row of saved.expanded) inspection.expanded.add(row);
    filter.text = saved.filter;
    if (saved.centre.kind !== 'compare' || session.branchById(saved.centre.other)) session.centre = saved.centre;
  }
  if (saved?.run === [branch.id, branch.revision].join()) {
    selection.select(saved.place);
    viewport.show(saved.view.from, saved.view.span);
  }
  return on(window, 'pagehide', () => sessionStorage.setItem(key, stringify(bookmarkOf(session))));
}
