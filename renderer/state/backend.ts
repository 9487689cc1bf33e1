import type { BranchId, ServerApi, WindowApi } from '../../src/server/api.ts';

/** Every call, made asynchronous. One that fails rejects with a `UserError` that holds its problem. */
export type Api = {
  [Name in keyof ServerApi]: (...args: Parameters<ServerApi[Name]>) => Promise<Awaited<ReturnType<ServerApi[Name]>>>;
};

/** What the window is handed to reach games and traces. It does not know where they are. */
export interface Backend {
  api: Api;
  /** Opens a file that the page has only the content of. */
  upload(name: string, content: Blob | string): Promise<void>;
  /** Has the browser save a branch as a trace file. */
  download(branch: BranchId): void;
}

/** What a backend tells the window. Nothing is called before the backend has been handed over. */
export interface BackendListener extends WindowApi {
  /** Calls can be made from now on. */
  connected(): void;
  disconnected(): void;
}
