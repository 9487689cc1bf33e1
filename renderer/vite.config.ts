import { svelte } from '@sveltejs/vite-plugin-svelte';
import { defineConfig } from 'vite';

export default defineConfig({
  root: import.meta.dirname,
  base: './',
  plugins: [svelte()],
  // The content security policy refuses data: URLs, so no asset may be inlined.
  build: {
    outDir: '../dist/renderer',
    emptyOutDir: true,
    assetsInlineLimit: 0,
    license: { fileName: 'licenses.md' },
    // An exported page needs the window as one script.
    chunkSizeWarningLimit: 800,
    target: 'es2023',
    rolldownOptions: { checks: { pluginTimings: false } },
  },
});
