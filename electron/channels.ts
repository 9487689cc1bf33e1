/** The messages between the preload script and the main process. */
export const CHANNEL = {
  setMenu: 'vera:set-menu',
  action: 'vera:action',
  awaitPaths: 'vera:await-paths',
  openPath: 'vera:open-path',
  dropped: 'vera:dropped',
  chooseFile: 'vera:choose-file',
  chooseSavePath: 'vera:choose-save-path',
} as const;
