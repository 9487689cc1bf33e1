/** A plain launch, which a running app can take over, or a command line for `vera`. */
type Launch = { kind: 'window'; path?: string | undefined } | { kind: 'command'; args: string[] };

const OWN_SWITCHES = ['--help', '-h', '--version', '-V'];

/**
 * Reads what follows the executable. Switches that come first are Chromium's, as launchers add `--no-sandbox` there.
 * With `hasScript`, the first operand is the app itself, as in `electron main.js`.
 */
export function readLaunch(argv: string[], hasScript: boolean): Launch {
  const given = hasScript ? fromFirstOperand(argv).slice(1) : argv;
  const args = fromFirstOperand(given);
  const named = args.length > 0 && (/^[a-z]+$/.test(args[0]!) || OWN_SWITCHES.includes(args[0]!));
  if (named && args[0] !== 'open') return { kind: 'command', args };
  const rest = named ? args.slice(1) : args;
  return rest.some((arg) => arg.startsWith('-'))
    ? { kind: 'command', args: ['open', ...rest] }
    : { kind: 'window', path: rest[0] };
}

function fromFirstOperand(args: string[]): string[] {
  const first = args.findIndex((arg) => !arg.startsWith('-') || OWN_SWITCHES.includes(arg));
  return first < 0 ? [] : args.slice(first);
}
