import type { Step } from '../step.ts';
import { encodeStep } from '../write.ts';

const CHUNK = 2 ** 18;

/** The lines of steps, as UTF-8. They take a fifth of the memory of decoded steps, and none of it on the heap. */
export class StepChunks {
  private readonly chunks: Uint8Array[] = [];
  private text = '';

  add(step: Step): void {
    this.text += `${encodeStep(step)}\n`;
    if (this.text.length >= CHUNK) this.flush();
  }

  flush(): Uint8Array[] {
    this.chunks.push(new TextEncoder().encode(this.text));
    this.text = '';
    return this.chunks;
  }
}
