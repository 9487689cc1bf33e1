import { on } from 'svelte/events';
import { parse, stringify } from '../../src/values/encode.ts';
import type { Session } from './session.svelte.ts';

function bookmarkOf({ branch, selection, inspection, filter, viewport }: Session) {
  const { tab, scope, search, whyPath } = inspection;
  return {
    run: [branch.id, branch.revision].join(),
    place: selection.place,
    view: { from: viewport.from, span: viewport.span },
    filter: filter.text,
    inspector: { tab, scope, search, whyPath },
    expanded: [...inspection.expanded],
  };
}

/** Carries the user's place over a reload of the page. Gives what stops it. */
export function keepBookmark(session: Session): () => void {
  const { branch, selection, inspection, filter, viewport } = session;
  const key = `place ${location.pathname} ${session.info.id}`;
  const kept = parse(sessionStorage.getItem(key) ?? 'null') as ReturnType<typeof bookmarkOf> | null;
  if (kept) {
    Object.assign(inspection, kept.inspector);
    for (const row of kept.expanded) inspection.expanded.add(row);
    filter.text = kept.filter;
  }
  if (kept?.run === [branch.id, branch.revision].join()) {
    selection.select(kept.place);
    viewport.show(kept.view.from, kept.view.span);
  }
  return on(window, 'pagehide', () => sessionStorage.setItem(key, stringify(bookmarkOf(session))));
}
