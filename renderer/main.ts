import { mount } from 'svelte';
import App from './App.svelte';
import { connectToServer } from './connect.ts';
import { connectToWorker } from './page/connect.ts';
import { WorkspaceState } from './state/workspace.svelte.ts';
import './theme.css';
import './controls.css';

const page = window.veraPage;
const workspace = new WorkspaceState(page ? (listener) => connectToWorker(page, listener) : connectToServer);
// Charts measure and draw their own text, so the fonts come first. Naming a letter loads only the Latin part.
await Promise.allSettled(
  ['Inter', 'JetBrains Mono'].map((name) => document.fonts.load(`12px "${name} Variable"`, 'a')),
);
mount(App, { target: document.body, props: { workspace } });
