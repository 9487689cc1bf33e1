// On Linux, refuses what Windows refuses: to rename onto a file that this process has open.
import fs from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';

const { renameSync } = fs;

function isOpen(path) {
  const file = fs.statSync(path, { throwIfNoEntry: false });
  const open = fs
    .readdirSync('/proc/self/fd')
    .map((fd) => fs.statSync(`/proc/self/fd/${fd}`, { throwIfNoEntry: false }));
  return file && open.some((other) => other?.ino === file.ino && other.dev === file.dev);
}

fs.renameSync = (from, to) => {
  if (isOpen(to)) throw Object.assign(new Error('EPERM: operation not permitted, rename'), { code: 'EPERM' });
  renameSync(from, to);
};
syncBuiltinESMExports();
