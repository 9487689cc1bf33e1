// `npm start`: installs, builds and opens the debugger. Its arguments go to `vera open`.
import { join } from 'node:path';
import { downloadElectron } from './electron.js';
import { install, node, root, run } from './setup.js';

install();
node('scripts/build.js', 'node', 'renderer');

const args = process.argv.slice(2);
downloadElectron(join(root, 'node_modules/electron'), args);
const example = args.length === 0 || args[0].startsWith('-') ? [join(root, 'fixtures/games/dungeon/game.ts')] : [];
// The debugger ends itself on Ctrl+C, and this process waits for it.
process.on('SIGINT', () => {});
run(process.execPath, [join(root, 'dist/cli.js'), 'open', ...example, ...args], { cwd: process.env.INIT_CWD ?? root });
