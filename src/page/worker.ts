// The worker of an exported page. Its first message is the Brotli decoder, and all others are calls.
import { createBirpc } from 'birpc';
import { initSync } from 'brotli-dec-wasm/web';
import type { WindowApi } from '../server/api.ts';
import { packMessage, unpackMessage } from '../values/messages.ts';
import { pageApi, type PageApi } from './api.ts';

onmessage = ({ data: decoder }: MessageEvent<ArrayBuffer>) => {
  initSync({ module: decoder });
  const window = createBirpc<WindowApi, PageApi>(
    pageApi((status): void => void window.status(status)),
    {
      post: (message) => postMessage(message),
      on: (receive) => void (onmessage = ({ data }) => receive(data)),
      serialize: packMessage,
      deserialize: unpackMessage,
      onGeneralError: (_error, method) => method !== undefined,
      eventNames: ['status'],
    },
  );
};
