// Runs a built shell on the stand-in, as its own process: node as-electron.js MAIN [ARGUMENT…]
import { register } from 'node:module';
import { pathToFileURL } from 'node:url';
import { standIn } from './stand-in.js';

const { electron, world } = standIn();
globalThis.electronStandIn = electron;
const asModule = (code) => `data:text/javascript,${encodeURIComponent(code)}`;
const exported = asModule(`export const { ${Object.keys(electron)} } = globalThis.electronStandIn;`);
register(
  asModule(`export const resolve = (name, context, next) =>
    name === 'electron' ? { url: ${JSON.stringify(exported)}, shortCircuit: true } : next(name, context);`),
);

const [main] = process.argv.splice(1, 2).slice(1);
world.onLoad = (window) => {
  if (!process.env.ON_WINDOW) throw new Error('A window was opened');
  new Function('window', process.env.ON_WINDOW)(window);
};
void world.exited.then((code) => process.exit(code === 'quit' ? 0 : code));
await import(pathToFileURL(main).href);
world.becomeReady();
