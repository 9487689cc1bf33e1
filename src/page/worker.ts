// The worker of an exported page. Every message but the first is a call.
import { createBirpc } from 'birpc';
import { initSync } from 'brotli-dec-wasm/web';
import type { WindowApi } from '../server/api.ts';
import { packMessage, unpackMessage } from '../values/messages.ts';
import { pageApi, type PageApi } from './api.ts';

/** The Brotli decoder, and the page's own trace. It is sent before the window's code runs, to read meanwhile. */
export interface FirstMessage {
  decoder: ArrayBuffer;
  name: string;
  content: string;
}

onmessage = ({ data: { decoder, name, content } }: MessageEvent<FirstMessage>) => {
  initSync({ module: decoder });
  const api = pageApi(name, new Blob([content]), (status): void => void window.status(status));
  const window = createBirpc<WindowApi, PageApi>(api, {
    post: (message) => postMessage(message),
    on: (receive) => void (onmessage = ({ data }) => receive(data)),
    serialize: packMessage,
    deserialize: unpackMessage,
    // A result that is not game data is then answered as an error.
    onGeneralError: (_error, method) => method !== undefined,
    eventNames: ['status'],
  });
};
