// Loaded first in each thread of a stand-in utility process, to give it Electron's differences from Node.
import { Session } from 'node:inspector';
import { isMainThread } from 'node:worker_threads';

if (isMainThread) {
  process.versions.electron = '45.8.3';
  process.parentPort = {
    postMessage: process.send.bind(process),
    on: (name, listener) => process.on(name, (data) => listener({ data })),
  };
  delete process.send;
} else {
  // A message to a thread that is not paused is handled inside a V8 interrupt, where JavaScript may abort the process.
  const { connectToMainThread, post } = Session.prototype;
  Session.prototype.connectToMainThread = function () {
    this.prependListener('Debugger.paused', () => (this.paused = true));
    connectToMainThread.call(this);
  };
  Session.prototype.post = function (method, ...rest) {
    if (/evaluate|callFunctionOn/.test(method) && !this.paused) process.kill(process.pid, 'SIGKILL');
    post.call(this, method, ...rest);
  };
}
