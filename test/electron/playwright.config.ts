import { defineConfig } from '@playwright/test';

export default defineConfig({ testMatch: 'smoke.spec.ts', timeout: 120_000, workers: 1, reporter: 'list' });
