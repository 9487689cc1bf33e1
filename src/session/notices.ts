import type { Session } from './session.ts';

/** What the user should know about what is on show. It is worked out afresh each time, so none outlives its cause. */
export function noticesOf(session: Session): string[] {
  const { current, game, awaited, activity } = session;
  const notices = [...current.notes];
  if (current.history.misfit) notices.push(current.history.misfit.notice);
  const [recorded, running] = [current.history.header.game, game?.client.outline.name];
  if (game && recorded !== running && !session.showsOtherGame())
    notices.push(`This trace is of "${recorded}", but the game is "${running}".`);
  // At first the failure itself is shown, with its place.
  if (!game && awaited && activity.failure?.problem !== awaited.problem)
    notices.push(`The game did not load, so this run is shown without it. ${awaited.problem.message}`);
  return notices;
}
