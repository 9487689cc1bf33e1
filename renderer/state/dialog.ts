import type { BranchId, ScenarioRow } from '../../src/server/api.ts';
import type { Tagged } from '../../src/values/tagged.ts';
import type { FilePurpose } from './shell.ts';

/** Asks for one piece of text, and stays open if `submit` throws or rejects. */
export interface PromptDialog {
  kind: 'prompt';
  title: string;
  label: string;
  initial: string;
  hint: string;
  verb: string;
  multiline?: boolean;
  submit(text: string): unknown;
}

export interface PickerDialog {
  kind: 'picker';
  title: string;
  purpose: FilePurpose;
  submit(path: string): void;
}

/** Writes a new command, or with `step` replaces that step's. */
export interface ComposerDialog {
  kind: 'composer';
  command?: Tagged | undefined;
  step?: number;
  /** The branch that `step` is a step of. */
  branch?: BranchId;
}

export type Dialog =
  | PromptDialog
  | PickerDialog
  | ComposerDialog
  | { kind: 'scenarios'; saved?: ScenarioRow }
  | { kind: 'palette' | 'help' | 'attach' | 'earlier-runs' | 'compare' };
