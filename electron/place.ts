import { join } from 'node:path';
import { app, screen, type BrowserWindow, type Rectangle } from 'electron';
import { readRecord, writeRecord } from '../src/server/json-file.ts';

/** Where the window stands when it is not maximized, and whether it is. */
interface WindowPlace {
  bounds: Rectangle;
  maximized: boolean;
}

export const SMALLEST = { width: 800, height: 560 };
const FIRST_SIZE = { width: 1440, height: 900 };

/** The window's last place, moved and shrunk onto the nearest screen, as its own may be gone. */
export function savedPlace(): WindowPlace {
  const { bounds, maximized } = readRecord<WindowPlace>(placeFile());
  const known = bounds && [bounds.x, bounds.y, bounds.width, bounds.height].every(isCoordinate) ? bounds : undefined;
  const area = (known ? screen.getDisplayMatching(known) : screen.getPrimaryDisplay()).workArea;
  const width = clamp((known ?? FIRST_SIZE).width, SMALLEST.width, area.width);
  const height = clamp((known ?? FIRST_SIZE).height, SMALLEST.height, area.height);
  const x = clamp(known?.x ?? area.x + (area.width - width) / 2, area.x, area.x + area.width - width);
  const y = clamp(known?.y ?? area.y + (area.height - height) / 2, area.y, area.y + area.height - height);
  return { bounds: { x, y, width, height }, maximized: maximized === true };
}

export function rememberPlace(window: BrowserWindow): void {
  window.on('close', () => {
    writeRecord(placeFile(), {
      bounds: window.getNormalBounds(),
      maximized: window.isMaximized(),
    } satisfies WindowPlace);
  });
}

function placeFile(): string {
  return join(app.getPath('userData'), 'window.json');
}

/** Electron throws on anything but a 32-bit integer. */
function isCoordinate(value: number): boolean {
  return Number.isInteger(value) && Math.abs(value) < 2 ** 30;
}

function clamp(value: number, least: number, most: number): number {
  return Math.round(Math.min(Math.max(value, least), most));
}
