// The one script that an exported page holds as text. It unpacks the rest, starts the worker, and runs the same bundle
// that the server gives its window. scripts/build-page.js puts it in the page.

declare global {
  interface Window {
    /** Set in an exported page. `takeContent` gives the parts of the page that hold its trace, once. */
    veraPage?: { worker: Worker; name: string; takeContent(): string };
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

async function startWorker(): Promise<Worker> {
  const [code, decoder] = await Promise.all([unpack('worker').text(), unpack('decoder').arrayBuffer()]);
  const worker = new Worker(URL.createObjectURL(new Blob([code], { type: 'text/javascript' })));
  worker.postMessage(decoder, [decoder]);
  return worker;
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
  const parsed = new Promise((done) => addEventListener('DOMContentLoaded', done));
  const [worker, code, style] = await Promise.all([
    startWorker(),
    unpack('app').text(),
    unpack('style').text(),
    parsed,
  ]);
  take('fallback');
  window.veraPage = { worker, name: fileName(), takeContent };
  document.head.append(
    Object.assign(document.createElement('style'), { textContent: style }),
    Object.assign(document.createElement('script'), { type: 'module', textContent: code }),
  );
}

void boot();

export {};
