export type Verdict = "granted" | "ungranted" | "offLimits";

/** Asked before each action and for each frame, since the debugger ignores Chrome's own grants. */
export interface Guard {
  judge(url: string): Promise<Verdict>;
}
