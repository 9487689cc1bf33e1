import { defineConfig } from '@playwright/test';
import { findChromium } from './scripts/browser.js';

export default defineConfig({
  testDir: 'test/window',
  testMatch: '*.spec.ts',
  fullyParallel: true,
  workers: 2,
  timeout: 120_000,
  expect: { timeout: 30_000 },
  forbidOnly: true,
  reporter: 'list',
  use: { viewport: { width: 1440, height: 900 }, launchOptions: { executablePath: findChromium() } },
});
