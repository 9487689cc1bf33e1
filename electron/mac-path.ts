// Where macOS editors keep their commands, and where package managers link them.
const FOLDERS = [
  '/usr/local/bin',
  '/opt/homebrew/bin',
  ...['Visual Studio Code', 'Visual Studio Code - Insiders', 'VSCodium', 'Cursor'].map(
    (name) => `/Applications/${name}.app/Contents/Resources/app/bin`,
  ),
];

/** An app that Finder starts has only the system's own folders on its PATH, so it would not find `code`. */
export function addEditorsToPath(): void {
  process.env.PATH = [process.env.PATH, ...FOLDERS].filter(Boolean).join(':');
}
