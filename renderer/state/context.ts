import { createContext } from 'svelte';
import type { Session } from './session.svelte.ts';
import type { Workspace } from './workspace.svelte.ts';

export const [useWorkspace, provideWorkspace] = createContext<Workspace>();
export const [useSession, provideSession] = createContext<Session>();
