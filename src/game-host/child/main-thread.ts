// Two ways for the watchdog's thread to run an expression on top of whatever the game's thread is running.
import { Session } from 'node:inspector';

let pausing = false;

/** Runs it inside a V8 interrupt, which Node allows. */
export function evaluateInterrupting(expression: string): void {
  const session = new Session();
  session.connectToMainThread();
  evaluateAndLeave(session, expression);
}

/**
 * Pauses the thread first, as a debugger does. This is slower, but Electron's V8 is built to abort when JavaScript
 * runs inside an interrupt. Does nothing while an earlier pause has yet to happen.
 */
export function evaluatePaused(expression: string): void {
  if (pausing) return;
  pausing = true;
  const session = new Session();
  session.connectToMainThread();
  session.once('Debugger.paused', () => {
    evaluateAndLeave(session, expression);
    pausing = false;
  });
  session.post('Debugger.enable');
  session.post('Debugger.pause');
}

/** A paused thread resumes when its debugger leaves. */
function evaluateAndLeave(session: Session, expression: string): void {
  session.post('Runtime.evaluate', { expression, silent: true, disableBreaks: true });
  session.disconnect();
}
