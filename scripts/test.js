// `npm test`: installs what is missing, builds, and runs every check that CI runs.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { installChromium } from './browser.js';
import { packageOnPlaceholder } from './placeholder-app.js';
import { install, npm } from './setup.js';

install();
installChromium();
for (const script of ['build', 'lint', 'typecheck', 'test:unit']) npm('run', script);

// The window is tested as the desktop app ships it.
const output = mkdtempSync(join(tmpdir(), 'vera-app-'));
process.on('exit', () => rmSync(output, { recursive: true, force: true }));
process.env.VERA_CLI = join(packageOnPlaceholder(output), 'dist/cli.js');
for (const script of ['test:window', 'test:electron']) npm('run', script);
