import { BrotliDecStream, BrotliStreamResultCode } from 'brotli-dec-wasm/web';
import { Inflate, Z_SYNC_FLUSH } from 'pako';
import {
  CHUNK,
  damagedGzip,
  isGzip,
  limitExpansion,
  type Bytes,
  type Chunks,
  type Platform,
} from '../reading/bytes.ts';
import { UserError } from '../values/user-error.ts';

/** So little cannot unpack to more than a few megabytes at once. */
const INFLATED_AT_ONCE = 2 ** 13;

export const BROWSER: Platform = {
  // A timer would wait four milliseconds.
  pause: () =>
    new Promise((resume) => {
      const { port1, port2 } = new MessageChannel();
      port1.onmessage = () => resume(port1.close());
      port2.postMessage(0);
    }),
  unpackBlock(base64, most) {
    const text = atob(base64);
    const packed = new Uint8Array(text.length);
    for (let i = 0; i < text.length; i++) packed[i] = text.charCodeAt(i);
    const stream = new BrotliDecStream();
    const result = stream.dec(packed, most + 1);
    const { code, buf } = result;
    result.free();
    stream.free();
    if (code !== BrotliStreamResultCode.ResultSuccess) throw new RangeError('The block is cut short or too long.');
    return buf;
  },
};

/** The content of a file that the user gave, unpacked if it is gzip. */
export async function bytesOfBlob(blob: Blob, name: string): Promise<Bytes> {
  let taken = 0;
  const read = (start: number, length: number): Promise<Uint8Array> =>
    blob
      .slice(start, start + length)
      .arrayBuffer()
      .then(
        (buffer) => new Uint8Array(buffer),
        () => Promise.reject(new UserError(`${name} cannot be read. It may be a folder, or have changed meanwhile.`)),
      );

  async function* raw(): Chunks {
    while (taken < blob.size) {
      const chunk = await read(taken, CHUNK);
      taken += CHUNK;
      yield chunk;
    }
  }

  // The browser's own gunzip refuses a file of several members, and `vera run` writes those.
  async function* unpacked(): Chunks {
    let inflate: Inflate | undefined;
    let given = 0;
    const ready: Uint8Array[] = [];
    for await (const chunk of raw()) {
      for (let at = 0; at < chunk.length; at += INFLATED_AT_ONCE) {
        if (!inflate || inflate.ended)
          inflate = Object.assign(new Inflate(), { onData: (part: Uint8Array) => ready.push(part) });
        if (!inflate.push(chunk.subarray(at, at + INFLATED_AT_ONCE), Z_SYNC_FLUSH))
          throw damagedGzip(name, inflate.msg);
        for (const part of ready.splice(0)) {
          limitExpansion(name, taken, (given += part.length));
          await BROWSER.pause();
          yield part;
        }
      }
    }
    bytes.cut = !inflate!.ended;
  }

  const chunks = isGzip(await read(0, 2)) ? unpacked() : raw();
  const bytes: Bytes = { chunks, seekable: false, fraction: () => Math.min(1, taken / blob.size), close() {} };
  return bytes;
}
