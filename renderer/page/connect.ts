import { createBirpc } from 'birpc';
import type { PageApi } from '../../src/page/api.ts';
import type { WindowApi } from '../../src/server/api.ts';
import { packMessage, unpackMessage } from '../../src/values/messages.ts';
import { UserError } from '../../src/values/user-error.ts';
import type { Api, Backend, BackendListener } from '../state/backend.ts';
import { saveAs } from '../state/browser-files.ts';
import { browserStorage } from '../state/browser-storage.ts';

const PREFIX = 'vera ';

/** The backend of an exported page. The window offers nothing there that would make a call which the worker lacks. */
export function connectToWorker(worker: Worker, listener: BackendListener): Backend {
  const rpc = createBirpc<PageApi, WindowApi>(listener, {
    post: (message) => worker.postMessage(message),
    on: (receive) => void (worker.onmessage = ({ data }) => receive(data)),
    serialize: packMessage,
    deserialize: unpackMessage,
    timeout: -1,
  });
  worker.onerror = (event) => {
    event.preventDefault();
    const why = event.message ? ` (${event.message})` : '';
    const stopped = new UserError(
      `This browser stopped the page’s worker${why}. Try another, or use vera open on this file.`,
    );
    void rpc.$rejectPendingCalls(({ reject }) => reject(stopped));
  };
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
