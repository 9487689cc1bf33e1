import type { Cursor } from '../../queries/answers.ts';
import type { Audit, Part } from '../../check/audit.ts';
import type { Report } from '../../check/check.ts';
import type { Link } from '../../check/wiring.ts';
import type { BranchId, Outcome } from './workspace.ts';

export type { Audit, Link, Part };

export interface CheckResult extends Report {
  /** The version of the game that was checked. */
  version: number;
}

/** The wiring audit and the check. What opens a game of the check's makes it the current branch. */
export interface CheckApi {
  /** What a branch's steps reach. With the game at hand, it also has the parts that they do not. Derives leave no step. */
  wiring(branch: BranchId): Promise<Audit>;
  /** Runs beside whatever else the user does, with progress; `cancel` stops it. */
  runCheck(options: { seed: string; runs?: number | undefined }): Promise<Outcome<CheckResult>>;
  lastCheck(): CheckResult | undefined;
  openFinding(index: number): Promise<Outcome<Cursor>>;
  /** Writes a finding's scenario and trace beside the game, and gives the scenario's path. */
  saveFinding(index: number): Promise<Outcome<string>>;
  /** Where a part occurred: in `branch`, or without one in the last check. */
  openPart(id: string, branch?: BranchId): Promise<Outcome<Cursor>>;
}
