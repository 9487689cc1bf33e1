import { createBirpc } from 'birpc';
import type { PageApi } from '../../src/page/api.ts';
import type { WindowApi } from '../../src/server/api.ts';
import { packMessage, unpackMessage } from '../../src/values/messages.ts';
import { UserError } from '../../src/values/user-error.ts';
import type { Api, Backend, BackendListener } from '../state/backend.ts';
import { saveAs } from '../state/browser-files.ts';
import { browserStorage } from '../state/browser-storage.ts';
import type { StartedWorker } from './boot.ts';

const PREFIX = 'vera ';

/** The backend of an exported page. The window offers nothing there that would make a call which the worker lacks. */
export function connectToWorker({ worker, stopped }: StartedWorker, listener: BackendListener): Backend {
  const rpc = createBirpc<PageApi, WindowApi>(listener, {
    post: (message) => worker.postMessage(message),
    on: (receive) => void (worker.onmessage = ({ data }) => receive(data)),
    serialize: packMessage,
    deserialize: unpackMessage,
    timeout: -1,
  });
  void stopped.then((reason) => {
    const what = `This browser stopped the page’s worker${reason ? ` (${reason})` : ''}.`;
    const error = new UserError(`${what} Open the file from disk, try another browser, or give it to vera open.`);
    // After the window's first call, in case it never started.
    setTimeout(() => rpc.$rejectPendingCalls(({ reject }) => reject(error)));
  });
  queueMicrotask(listener.connected);

  return {
    standalone: true,
    api: new Proxy(storedPreferences, {
      get: (own, name) => Reflect.get(own, name) ?? Reflect.get(rpc, name),
    }) as Api,
    upload: (name, content) => rpc.openFile(name, new Blob([content])),
    compare: (name, content) => rpc.compareFile(name, content),
    download: async (branch, name) => saveAs(name, await rpc.traceFile(branch)),
  };
}

/** A worker has no storage. Answering false keeps a change in the window's memory, where it works without any. */
const storedPreferences: Pick<Api, 'preferences' | 'setPreference'> = {
  async preferences() {
    const ours = Object.entries(browserStorage('localStorage') ?? {}).filter(([key]) => key.startsWith(PREFIX));
    return Object.fromEntries(ours.map(([key, value]) => [key.slice(PREFIX.length), value]));
  },
  async setPreference(key, value) {
    const storage = browserStorage('localStorage');
    if (typeof value === 'string') storage?.setItem(PREFIX + key, value);
    else storage?.removeItem(PREFIX + key);
    return false;
  },
};
