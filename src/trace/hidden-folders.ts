// An error's message can name a file, as in `open '/home/me/game/level.json'`. A page is for other people, so there it
// reads `open '…/level.json'`. The two still count as the same error.

const MARK = '…';
const SLASH = String.raw`[\\/]+`;
const NAME = String.raw`[^\s\\/'"\x60<>|:*?(),;]+`;
/** An account's name may hold spaces. */
const ACCOUNT = String.raw`(?:[^\n\\/'"]{1,40}(?=[\\/])|${NAME})`;
const SYSTEM = 'root|tmp|var|private|mnt|media|opt|usr|srv|nix|Volumes|builds?|work|workspaces?|__w';
/** How a path starts on the usual systems. Any other text that starts with a slash may be no file at all. */
const ROOT = [
  String.raw`(?:/mnt/[a-z])?/(?:home|Users)/${ACCOUNT}`,
  String.raw`/(?:${SYSTEM})(?=/)`,
  String.raw`/?[a-z]:(?:${SLASH}Users${SLASH}${ACCOUNT}|(?=${SLASH}${NAME}[\\/]))`,
  String.raw`\\\\${NAME}(?=\\)`,
].join('|');

/** A pattern for these absolute folders, however their slashes are written or escaped, and as a URL has them. */
export function folderPattern(folders: string[]): string {
  const escaped = (name: string): string => name.replace(/[$()*+.?[\]^{|}]/g, '\\$&');
  const patterns = folders
    .flatMap((folder) => [folder, encodeURI(folder.replaceAll('\\', '/'))])
    .sort((a, b) => b.length - a.length)
    .map((folder) => folder.split(/[\\/]+/).map(escaped))
    .filter((names) => names.some((name) => name !== '' && !name.endsWith(':')))
    // A folder at the top, such as /app, is too like a word to be told anywhere but at the start of a longer path.
    .map((names) =>
      names.length > 2 ? `${names.join(SLASH)}(?![\\w-])` : `(?<![\\w-])${names.join(SLASH)}(?=[\\\\/])`,
    );
  // As a URL's query has them.
  const encoded = folders
    .filter((folder) => /[\\/].+[\\/]./.test(folder))
    .sort((a, b) => b.length - a.length)
    .map((folder) => `${escaped(encodeURIComponent(folder))}(?![\\w-])`);
  return [...patterns, ...encoded].join('|') || '(?!)';
}

/** Gives what leaves only the last name of each path that starts in one of `folders`, or as a system's paths do. */
export function folderHider(folders: string[]): (text: string) => string {
  const before = String.raw`(?:file:/{2,3}?|(?<![\w./])(?:\.\./){0,64}\.\.)?`;
  const start = String.raw`${folderPattern(folders)}|(?<![\w…-]|[\w-]\.|(?<!file):/)(?:${ROOT})`;
  const path = new RegExp(`${before}(?:${start})(?:${SLASH}(${NAME}))*`, 'gi');
  return (text) => text.replace(path, (_path, last: string | undefined) => `${MARK}/${last ?? MARK}`);
}

/** Whether two messages are the same, or one is the other with its folders hidden. */
export function isSameMessage(a: string, b: string): boolean {
  return a === b || hides(a, b) || hides(b, a);
}

function hides(hidden: string, whole: string): boolean {
  if (!hidden.includes(`${MARK}/`)) return false;
  const text = whole.replaceAll('\\', '/');
  const [first = '', ...rest] = hidden.replaceAll('\\', '/').replaceAll(`${MARK}/${MARK}`, MARK).split(MARK);
  const last = rest.pop()!;
  let at = first.length;
  for (const piece of rest) {
    if ((at = text.indexOf(piece, at)) < 0) return false;
    at += piece.length;
  }
  return text.startsWith(first) && text.endsWith(last) && at <= text.length - last.length;
}
