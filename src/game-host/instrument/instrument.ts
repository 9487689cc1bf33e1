// Writes hooks into a game's source, before esbuild sees it, so that places and names are the source's own.
//
//   function heal(hero) {                 function heal(hero) { const frame = watched[7] && enter(…); try {
//     const hp = hero.hp + 1;               counts[31]++, frame && frame.at(31, [hero]); const hp = …; frame && frame.set(…);
//     return hp;                            counts[32]++, frame && frame.at(32, [hero, hp]); return …;
//   }                                     } finally { frame && frame.leave() } }
//
// The other way is a `node:inspector` session on the plain bundle. That takes about 0.4 ms for each stop, so 150 ms buys
// 375 of them, where one derive of the dungeon has thousands and a hook takes a few microseconds. It also gives the
// bundler's names, and it cannot count every line of a long replay, or tell which line made an object.
import type { Program } from '@babel/types';
import type { CodeMap, MappedFile } from '../../stepping/code-map.ts';
import { gettersOf, TOP_LEVEL } from './hook-writer.ts';
import { parseProgram } from './parse.ts';
import { Walker } from './walker.ts';

/** Gives a file's text with hooks, and adds them to `map`. A file that cannot be parsed is left as it is. */
export function instrument(source: string, file: string, map: CodeMap): string {
  const mapped: MappedFile = { file, variables: [] };
  map.files.push(mapped);
  let program: Program;
  try {
    program = parseProgram(source, file);
  } catch (error) {
    mapped.problem = (error as Error).message;
    return source;
  }
  const walker = new Walker(map, program.sourceType === 'script');
  const variables = walker.program(program);
  mapped.variables = variables.map(({ id }) => id);
  return `${walker.writer.apply(source)}\n;function ${TOP_LEVEL}(){return ${gettersOf(variables)}}`;
}
