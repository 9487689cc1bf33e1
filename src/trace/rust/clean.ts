// eslint-disable-next-line no-control-regex -- terminal codes start with a control character
const COLOUR = /\u001b(?:\[[\d;?]*[A-Za-z]|\(B)/g;

const TIME = String.raw`(?:\d{4}-\d\d-\d\d[T ])?\d\d:\d\d:\d\d(?:[.,]\d+)?(?:Z|[+-]\d\d:?\d\d)?`;
const PREFIXES = [
  String.raw`\ufeff?${TIME}(?: \d\d[OE]\+?)?`, // GitHub Actions, GitLab
  String.raw`\[${TIME}[^\]\n]{0,200}\]`, // Jenkins, env_logger
  String.raw`[\w.-]{1,100} {1,40}\|`, // Docker Compose
  String.raw`#\d+ \d+\.\d+`, // BuildKit
  '>', // a quoted message
];
/** What `gh run view --log` puts before the time. */
const JOB_AND_STEP = String.raw`(?:[^\t\n]{1,200}\t[^\t\n]{1,200}\t)?`;
const PREFIX = new RegExp(String.raw`(^|\n)(?:(?:${JOB_AND_STEP}${PREFIXES.join('|')})(?: |(?=\n))){1,4}`, 'g');

/**
 * The text without what terminals and logs add to each line, and with every line where it was. Values are safe from
 * this, since Rust and JSON both escape control characters and line ends in strings.
 */
export function clean(text: string): string {
  return text
    .replace(/^\ufeff/, '')
    .replace(/\r{1,2}\n|\r/g, '\n')
    .replace(COLOUR, '')
    .replace(PREFIX, '$1');
}

/** The number, from 1, of the line that holds a position. */
export function lineAt(text: string, position: number): number {
  let line = 1;
  for (let at = text.indexOf('\n'); at >= 0 && at < position; at = text.indexOf('\n', at + 1)) line++;
  return line;
}
