// The one script that an exported page holds as text. It unpacks the rest, starts the worker, and runs the same bundle
// that the server gives its window. scripts/build-page.js puts it in the page.

import type { FirstMessage } from '../../src/page/worker.ts';

/** The worker, which is reading the page's own trace already. */
export interface StartedWorker {
  worker: Worker;
  /** Resolves if the browser refuses or stops it, with the browser's reason if it gives one. */
  stopped: Promise<string | undefined>;
}

declare global {
  interface Window {
    /** Set in an exported page. */
    veraPage?: StartedWorker;
  }
}

function take(id: string): string {
  const element = document.getElementById(id);
  element?.remove();
  return element?.textContent ?? '';
}

function unpack(id: string): Response {
  const text = atob(take(id));
  const packed = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) packed[i] = text.charCodeAt(i);
  return new Response(new Blob([packed]).stream().pipeThrough(new DecompressionStream('gzip')));
}

async function startWorker(): Promise<StartedWorker> {
  const parsed = new Promise((done) => addEventListener('DOMContentLoaded', done));
  const [code, decoder] = await Promise.all([unpack('worker').text(), unpack('decoder').arrayBuffer()]);
  const worker = new Worker(URL.createObjectURL(new Blob([code], { type: 'text/javascript' })));
  const stopped = new Promise<string | undefined>((resolve) => {
    worker.onerror = (event) => (event.preventDefault(), resolve(event.message));
  });
  await parsed;
  worker.postMessage({ decoder, name: fileName(), content: takeContent() } satisfies FirstMessage);
  return { worker, stopped };
}

/** As the file has it, so that the worker reads it as `vera` does. */
function takeContent(): string {
  const root = document.documentElement;
  const parts = [root, ...document.querySelectorAll('#views, #trace')].map((element) => {
    const tag = (element.cloneNode() as Element).outerHTML.replace(/<\/\w+>$/, '');
    return element === root ? tag : tag + take(element.id);
  });
  return `<!doctype html>${parts.join('\n')}`;
}

function fileName(): string {
  const name = location.pathname.split('/').at(-1) || 'this page';
  try {
    return decodeURIComponent(name);
  } catch {
    return name;
  }
}

async function boot(): Promise<void> {
  const [started, code, style] = await Promise.all([startWorker(), unpack('app').text(), unpack('style').text()]);
  take('fallback');
  window.veraPage = started;
  document.head.append(
    Object.assign(document.createElement('style'), { textContent: style }),
    Object.assign(document.createElement('script'), { type: 'module', textContent: code }),
  );
}

void boot();
