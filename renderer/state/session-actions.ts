import type { Unit } from '../../src/server/api.ts';
import type { ActionHandler, ActionHandlers } from './actions.svelte.ts';
import { chooseFile, exportBranch, exportPage } from './files.ts';
import type { Tab } from './inspection.svelte.ts';
import { promptForPlace, promptForRandomMoves, promptForSeed, promptForTest, revise } from './prompts.ts';
import type { MiddlePane, SessionState } from './session.svelte.ts';

/** What the actions of the table do while something is open. */
export function sessionActions(session: SessionState): ActionHandlers {
  const { workspace, selection, viewport, player, inspection, probes } = session;
  const { api } = workspace;
  const playable = (): boolean => session.playable;
  const hasSteps = (): boolean => session.branch.steps > 0;
  const unsettled = (): boolean => session.unsettled;
  const move = (unit: Unit, direction: 1 | -1): ActionHandler => ({
    run: () => selection.move(unit, direction),
    enabled: hasSteps,
  });
  const show = (tab: Tab): ActionHandler => ({ run: () => (inspection.tab = tab) });
  const enlarge = (pane: MiddlePane): ActionHandler => ({
    run: () => (session.enlarged = session.enlarged === pane ? undefined : pane),
    enabled: () => (playable() || (pane === 'Game' && session.info.storedViews)) && session.centre.kind === 'step',
  });
  const runTo = (direction: 1 | -1): ActionHandler => ({
    run: () => player.runToBreakpoint(direction),
    enabled: () => probes.breakpoints.length > 0,
    waits: () => player.sending || selection.moving,
  });

  return {
    'choose-game': {
      run: () => chooseFile(workspace, `Choose the game that made this ${session.fileKind}`, 'game', api.attachGame),
      enabled: () => session.info.kind === 'trace' && session.branch.hasState,
    },
    'load-script': {
      run: () => chooseFile(workspace, 'Load a command script', 'script', api.loadScript),
      enabled: playable,
    },
    export: { run: () => exportBranch(session) },
    'export-page': { run: () => exportPage(session) },
    'save-test': { run: () => promptForTest(session), enabled: () => playable() && hasSteps(), waits: unsettled },
    scenarios: { run: () => (workspace.dialog = { kind: 'scenarios' }), enabled: playable },
    compare: { run: () => (workspace.dialog = { kind: 'compare' }) },
    close: { run: () => api.close().catch(workspace.report) },

    'previous-effect': move('effect', -1),
    'next-effect': move('effect', 1),
    'previous-step': move('step', -1),
    'next-step': move('step', 1),
    'previous-turn': move('turn', -1),
    'next-turn': move('turn', 1),
    cause: { run: () => selection.followLink('cause'), enabled: hasSteps },
    consequence: { run: () => selection.followLink('consequence'), enabled: hasSteps },
    start: { run: () => selection.jump({ step: 0 }), enabled: hasSteps },
    end: { run: () => selection.jump({ step: session.branch.steps }), enabled: hasSteps },
    failure: {
      run: () => selection.jump({ step: session.branch.firstFailure! }),
      enabled: () => session.branch.firstFailure,
    },
    'go-to': { run: () => promptForPlace(session), enabled: hasSteps },
    back: { run: () => selection.back(), enabled: () => selection.trail.length > 0 },

    play: {
      run: () => (player.playing ? player.pause() : player.play()),
      enabled: () => hasSteps() || session.info.script?.next,
    },
    continue: runTo(1),
    'continue-back': runTo(-1),
    compose: { run: () => (workspace.dialog = { kind: 'composer' }), enabled: playable },
    'script-next': { run: () => player.sendScript(1), enabled: () => playable() && player.script?.next },
    'script-rest': {
      run: () => player.sendScript(session.info.script!.length),
      enabled: () => playable() && player.script?.next,
    },
    'play-random': {
      run: () => promptForRandomMoves(session),
      enabled: () => playable() && session.info.game!.hasMoves,
    },
    'edit-command': {
      run: () =>
        (workspace.dialog = {
          kind: 'composer',
          command: selection.detail!.command,
          step: selection.detail!.step,
          branch: session.branch.id,
        }),
      enabled: () => playable() && selection.detail?.command,
      waits: unsettled,
    },
    'skip-step': {
      run: () => workspace.attempt(() => revise(session, { kind: 'skip', step: selection.place.step })),
      enabled: () => playable() && selection.place.step > 0,
      // Not for a skip that is under way: asked for twice at once, it is made once.
      waits: () => selection.moving,
    },
    check: { run: () => session.checking.run(), enabled: () => playable() && !session.checking.running },
    coverage: { run: () => session.suite.run('coverage'), enabled: () => playable() && !session.suite.running },
    mutants: { run: () => session.suite.run('mutants'), enabled: () => playable() && !session.suite.running },
    reload: { run: () => workspace.attempt(() => api.reload()), enabled: playable },
    restart: { run: () => promptForSeed(session), enabled: playable },

    'zoom-in': { run: () => viewport.zoom(1.6) },
    'zoom-out': { run: () => viewport.zoom(1 / 1.6) },
    'pan-left': { run: () => viewport.pan(-0.2) },
    'pan-right': { run: () => viewport.pan(0.2) },
    frame: { run: () => viewport.frame(...viewport.step) },
    fit: { run: () => viewport.show(0, viewport.whole) },
    'show-changes': show('changes'),
    'show-state': show('state'),
    'show-why': show('why'),
    'show-wiring': { run: () => (session.centre = { kind: session.centre.kind === 'wiring' ? 'step' : 'wiring' }) },
    'show-rule': show('rule'),
    'enlarge-code': enlarge('Code'),
    'enlarge-game': enlarge('Game'),
    'enlarge-tree': enlarge('Source tree'),
  };
}
