import { extname } from 'node:path';
import { parse, type ParserPlugin } from '@babel/parser';
import type { Program } from '@babel/types';

/** A module's syntax tree, by the language that its file's name gives. Whatever Babel can read past is left to esbuild. */
export function parseProgram(source: string, file: string): Program {
  const extension = extname(file);
  const plugins: ParserPlugin[] = ['decorators', 'decoratorAutoAccessors', 'deprecatedImportAssert'];
  if (extension.includes('ts')) plugins.push('typescript');
  if (extension.endsWith('x')) plugins.push('jsx');
  const options = { errorRecovery: true, createParenthesizedExpressions: true, attachComment: false };
  return parse(source, { ...options, sourceType: 'unambiguous', plugins }).program;
}
