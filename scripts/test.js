// `npm test`: installs what is missing, builds, and runs every check that CI runs.
import { installChromium } from './browser.js';
import { install, npm } from './setup.js';

install();
installChromium();
for (const script of ['build', 'lint', 'typecheck', 'test:unit', 'test:window']) npm('run', script);
