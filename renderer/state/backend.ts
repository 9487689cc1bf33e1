import type { BranchId, ServerApi, WindowApi } from '../../src/server/api.ts';

/** Every call, made asynchronous. One that fails rejects with a `UserError` that holds its problem. */
export type Api = {
  [Name in keyof ServerApi]: (...args: Parameters<ServerApi[Name]>) => Promise<Awaited<ReturnType<ServerApi[Name]>>>;
};

/** What the window is handed to reach games and traces. It does not know where they are. */
export interface Backend {
  api: Api;
  /** It is an exported page, which can have no game and knows no paths. */
  standalone?: boolean;
  /** Opens a file that the page has only the content of. */
  upload(name: string, content: Blob | string): Promise<void>;
  /** Adds such a file as a branch, to compare with. */
  compare(name: string, content: Blob): Promise<BranchId>;
  /** Has the browser save a branch as a trace file. */
  download(branch: BranchId, name: string): Promise<void>;
  /** The same as one page. Gives what the user should know about it. A page cannot make another. */
  downloadPage?(branch: BranchId, name: string): Promise<string>;
}

/** What a backend tells the window. Nothing is called before the backend has been handed over. */
export interface BackendListener extends WindowApi {
  /** Calls can be made from now on. */
  connected(): void;
  disconnected(): void;
}
