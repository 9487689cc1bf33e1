import { createContext } from 'svelte';
import type { SessionState } from './session.svelte.ts';
import type { WorkspaceState } from './workspace.svelte.ts';

export const [useWorkspace, provideWorkspace] = createContext<WorkspaceState>();
export const [useSession, provideSession] = createContext<SessionState>();
