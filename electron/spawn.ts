import { PassThrough, type Readable } from 'node:stream';
import { utilityProcess, type UtilityProcess } from 'electron';
import type { Spawn } from '../src/cli/desktop.ts';

/** Runs a module in a utility process, which needs no Node on the machine and ends with the app. */
export const spawnUtility: Spawn = (module, args, v8Flags) => {
  // Electron starts V8 before Node reads its arguments, so V8's flags count only inside this switch.
  const execArgv = [`--js-flags=${v8Flags.join(' ')}`];
  const child = utilityProcess.fork(module, args, { execArgv, stdio: 'pipe', serviceName: 'Vera game' });
  const stderr = relay(child.stderr as Readable, child);
  // V8's last message comes as an event. It goes where Node would have written it, which is where it is looked for.
  child.on('error', (_type, location, report) => {
    if (stderr.writable) stderr.write(`\nFATAL ERROR: ${location} ${/"event": ?"(.*?)"/.exec(report)?.[1] ?? ''}\n`);
  });
  return {
    stdout: relay(child.stdout as Readable, child),
    stderr,
    send: (message) => child.postMessage(message),
    onMessage: (listener) => void child.on('message', listener),
    onExit: (listener) => void child.on('exit', (code) => listener(`exit code ${code}`)),
    kill() {
      // A process that is still starting cannot be killed yet.
      if (!child.kill()) child.once('spawn', () => child.kill());
    },
  };
};

/** Electron strips a stream's listeners when the child exits, which would lose its last lines and its end. */
function relay(source: Readable, child: UtilityProcess): PassThrough {
  const copy = source.pipe(new PassThrough());
  child.once('exit', () => queueMicrotask(() => copy.writableEnded || source.unpipe(copy).pipe(copy)));
  return copy;
}
