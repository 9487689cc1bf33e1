// `npm start`: installs, builds and opens the debugger. Its arguments go to `vera open`.
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { downloadElectron } from './electron.js';
import { install, node, root } from './setup.js';

install();
node('scripts/build.js', 'node', 'renderer');

const args = process.argv.slice(2);
downloadElectron(join(root, 'node_modules/electron'), args);
const withValue = ['seed', 'commands', 'game', 'port', 'timeout', 'memory'].map((name) => [name, { type: 'string' }]);
const { positionals } = parseArgs({ args, options: Object.fromEntries(withValue), strict: false });
const example = positionals.length === 0 ? [join(root, 'fixtures/games/dungeon/game.ts')] : [];
// When npm is told to end, it tells only the shell that it started us with.
const shell = process.ppid;
if (process.env.npm_execpath) setInterval(() => process.ppid === shell || process.emit('SIGHUP'), 500).unref();

// In this process, so that ending it ends the debugger.
process.chdir(process.env.INIT_CWD ?? root);
process.argv.splice(2, Infinity, 'open', ...example, ...args);
await import('../dist/cli.js');
