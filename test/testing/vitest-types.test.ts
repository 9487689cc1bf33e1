// Only one Vitest is installed, so the others are stood in for by the outline of their types.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import ts from 'typescript';
import { expect, test } from 'vitest';
import { ROOT, scratch } from '../cli/vera.ts';

const OUTLINES = {
  '3.2 and 4': `export interface Matchers<T = any> {}
    export interface Assertion<T = any> extends Matchers<T> { not: Assertion<T>; resolves: Assertion<Awaited<T>> }
    export const expect: { <T>(actual: T): Assertion<T> } & Matchers;`,
  '5': `type Result = void | Promise<void>;
    export interface Matchers<R extends Result = Result, T = unknown> {}
    export interface Assertion<R extends Result = void, T = unknown> extends Matchers<R, T> {
      not: Assertion<R, T>;
      resolves: Assertion<Promise<void>, Awaited<T>>;
    }
    export const expect: { <T>(actual: T): Assertion<void, T> } & Matchers<any>;`,
};

const USE = `import { expect } from 'vitest';
declare const output: { effects: { type: 'Gold.Gain'; amount: number }[] };
expect(output).toHaveEffect({ type: 'Gold.Gain', amount: 1 });
expect(output).not.toBeRejected();
// @ts-expect-error
expect(output).not.toHaveEffect('Gold.Gian');
// @ts-expect-error
expect(output).toHaveEffects([{ type: 'Gold.Gain', amonut: 1 }]);`;

test.each(Object.entries(OUTLINES))('the matchers have their types in Vitest %s', (_, outline) => {
  const folder = scratch();
  const [vitest, use] = ['outline.d.ts', 'use.ts'].map((name) => join(folder, name));
  writeFileSync(vitest, outline);
  writeFileSync(use, USE);
  const program = ts.createProgram([join(ROOT, 'dist/types/testing/vitest.d.ts'), use], {
    ...{ strict: true, noEmit: true, types: [], lib: ['lib.esnext.d.ts'], skipDefaultLibCheck: true },
    ...{ module: ts.ModuleKind.Preserve, paths: { vitest: [vitest] } },
  });
  const errors = ts.getPreEmitDiagnostics(program);
  expect(errors.map(({ messageText }) => ts.flattenDiagnosticMessageText(messageText, ' '))).toEqual([]);
});
