import { join } from 'node:path';
import { writeFiles } from '../game-host/faulty-game.ts';
import { ARENA } from '../stepping/arena.ts';

/** Opens the arena, and plays the commands. */
export async function playArena(vera, commands: object[], files = {}, args: string[] = []) {
  writeFiles(vera.folder, { ...ARENA, ...files, 'script.json': JSON.stringify(commands) });
  await vera.open([join(vera.folder, 'game.ts'), '--commands', join(vera.folder, 'script.json'), ...args]);
  await vera.act('Send the rest of the script');
  await vera.expectStep(commands.length, commands.length);
}
