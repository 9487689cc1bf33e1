/** Something that the user can do. The menus, the shortcuts, the palette and the help all come from this table. */
export interface ActionSpec {
  id: string;
  label: string;
  menu: 'File' | 'Go' | 'Run' | 'Code' | 'View' | 'Help';
  /**
   * A `KeyboardEvent.key`, after `Mod+` (Command or Control) or `Shift+`. The page handles every key itself, and
   * one without `Mod+` does nothing while typing: a native menu should show it, but not register it.
   */
  key?: string;
}

export const ACTIONS = [
  { id: 'open', label: 'Open…', menu: 'File', key: 'Mod+O' },
  { id: 'earlier-runs', label: 'Earlier runs…', menu: 'File' },
  { id: 'attach', label: 'Attach a running game…', menu: 'File' },
  { id: 'choose-game', label: 'Choose the game…', menu: 'File' },
  { id: 'load-script', label: 'Load a command script…', menu: 'File' },
  { id: 'export', label: 'Export trace…', menu: 'File', key: 'Mod+S' },
  { id: 'export-page', label: 'Export as one page…', menu: 'File' },
  { id: 'save-test', label: 'Save as test', menu: 'File' },
  { id: 'scenarios', label: 'Scenarios…', menu: 'Run' },
  { id: 'compare', label: 'Compare…', menu: 'File', key: 'C' },
  { id: 'close', label: 'Close', menu: 'File' },

  { id: 'previous-effect', label: 'Previous effect', menu: 'Go', key: 'ArrowLeft' },
  { id: 'next-effect', label: 'Next effect', menu: 'Go', key: 'ArrowRight' },
  { id: 'previous-step', label: 'Previous step', menu: 'Go', key: 'ArrowUp' },
  { id: 'next-step', label: 'Next step', menu: 'Go', key: 'ArrowDown' },
  { id: 'previous-turn', label: 'Previous turn', menu: 'Go', key: 'PageUp' },
  { id: 'next-turn', label: 'Next turn', menu: 'Go', key: 'PageDown' },
  { id: 'cause', label: 'Go to the cause', menu: 'Go', key: '[' },
  { id: 'consequence', label: 'Go to the consequence', menu: 'Go', key: ']' },
  { id: 'start', label: 'Go to the start', menu: 'Go', key: 'Home' },
  { id: 'end', label: 'Go to the end', menu: 'Go', key: 'End' },
  { id: 'failure', label: 'Go to the first failure', menu: 'Go', key: 'X' },
  { id: 'go-to', label: 'Go to a step or effect…', menu: 'Go', key: 'G' },
  { id: 'back', label: 'Back to before the last jump', menu: 'Go', key: 'Backspace' },

  { id: 'play', label: 'Play or pause', menu: 'Run', key: 'Space' },
  { id: 'continue', label: 'Run to the next breakpoint', menu: 'Run', key: 'B' },
  { id: 'continue-back', label: 'Run back to a breakpoint', menu: 'Run', key: 'Shift+B' },
  { id: 'compose', label: 'Send a command…', menu: 'Run', key: 'O' },
  { id: 'next-lit', label: 'Next lit item of the view', menu: 'Run', key: 'T' },
  { id: 'previous-lit', label: 'Previous lit item of the view', menu: 'Run', key: 'Shift+T' },
  { id: 'script-next', label: 'Send the script’s next command', menu: 'Run', key: '.' },
  { id: 'script-rest', label: 'Send the rest of the script', menu: 'Run' },
  { id: 'play-random', label: 'Play random moves…', menu: 'Run' },
  { id: 'edit-command', label: 'Edit this step’s command…', menu: 'Run', key: 'E' },
  { id: 'skip-step', label: 'Skip this step', menu: 'Run' },
  { id: 'check', label: 'Run the check', menu: 'Run' },
  { id: 'coverage', label: 'Measure the scenarios’ coverage', menu: 'Run' },
  { id: 'mutants', label: 'Run the scenarios on mutants', menu: 'Run' },
  { id: 'reload', label: 'Reload the game', menu: 'Run' },
  { id: 'restart', label: 'Restart with a seed…', menu: 'Run', key: 'R' },

  { id: 'step-over', label: 'Step over', menu: 'Code', key: 'N' },
  { id: 'step-into', label: 'Step into', menu: 'Code', key: 'I' },
  { id: 'step-out', label: 'Step out', menu: 'Code', key: 'U' },
  { id: 'step-back', label: 'Step back', menu: 'Code', key: 'P' },
  { id: 'previous-pass', label: 'Previous pass of the loop', menu: 'Code', key: '<' },
  { id: 'next-pass', label: 'Next pass of the loop', menu: 'Code', key: '>' },
  { id: 'line-above', label: 'Mark the line above', menu: 'Code', key: 'Shift+ArrowUp' },
  { id: 'line-below', label: 'Mark the line below', menu: 'Code', key: 'Shift+ArrowDown' },
  { id: 'effect-side', label: 'What made or applied the effect', menu: 'Code', key: 'M' },
  { id: 'line-hits', label: 'Each time that the line ran', menu: 'Code', key: 'H' },
  { id: 'line-breakpoint', label: 'Breakpoint on the line', menu: 'Code', key: 'L' },
  { id: 'open-editor', label: 'Open the line in the editor', menu: 'Code' },

  { id: 'zoom-in', label: 'Zoom in', menu: 'View', key: 'W' },
  { id: 'zoom-out', label: 'Zoom out', menu: 'View', key: 'S' },
  { id: 'pan-left', label: 'Pan left', menu: 'View', key: 'A' },
  { id: 'pan-right', label: 'Pan right', menu: 'View', key: 'D' },
  { id: 'frame', label: 'Frame the selection', menu: 'View', key: 'F' },
  { id: 'fit', label: 'Fit the whole run', menu: 'View', key: '0' },
  { id: 'show-changes', label: 'Show Changes', menu: 'View', key: '1' },
  { id: 'show-state', label: 'Show State', menu: 'View', key: '2' },
  { id: 'show-why', label: 'Show Why', menu: 'View', key: '3' },
  { id: 'show-rule', label: 'Show Rule', menu: 'View', key: '4' },
  { id: 'show-wiring', label: 'Show or hide the wiring', menu: 'View', key: '5' },
  { id: 'enlarge-code', label: 'Enlarge Code', menu: 'View', key: '6' },
  { id: 'enlarge-game', label: 'Enlarge Game', menu: 'View', key: '7' },
  { id: 'enlarge-tree', label: 'Enlarge the source tree', menu: 'View', key: '8' },
  { id: 'search', label: 'Filter effects', menu: 'View', key: 'Mod+F' },
  { id: 'search-state', label: 'Search the state', menu: 'View', key: '/' },

  { id: 'palette', label: 'Find an action or a move…', menu: 'Help', key: 'Mod+K' },
  { id: 'help', label: 'Keys and filter syntax', menu: 'Help', key: '?' },
] as const satisfies readonly ActionSpec[];

export type ActionId = (typeof ACTIONS)[number]['id'];

const IN_PAGE: ActionId[] = [
  ...(['open', 'export', 'compare', 'play', 'continue', 'continue-back', 'palette', 'help'] as const),
  ...(['zoom-in', 'zoom-out', 'pan-left', 'pan-right', 'frame', 'fit', 'search', 'search-state'] as const),
  ...(['show-changes', 'show-state', 'show-why', 'show-rule', 'show-wiring', 'enlarge-game'] as const),
];

/** What an exported page offers: those that need neither a game nor a server. */
export const PAGE_ACTIONS = ACTIONS.filter(({ id, menu }) => menu === 'Go' || IN_PAGE.includes(id));
