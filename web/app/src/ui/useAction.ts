import { useState } from "react";
import { describeError } from "../api";

export interface Action {
  busy: boolean;
  problem: string | undefined;
  /** Does nothing while an earlier run is in flight. */
  run: (work: () => Promise<unknown>) => void;
  clear: () => void;
}

/** The progress and failure of a form's request. */
export function useAction(): Action {
  const [busy, setBusy] = useState(false);
  const [problem, setProblem] = useState<string>();

  function run(work: () => Promise<unknown>): void {
    if (busy) return;
    setBusy(true);
    setProblem(undefined);
    void work()
      .catch((error: unknown) => setProblem(describeError(error)))
      .finally(() => setBusy(false));
  }

  return { busy, problem, run, clear: () => setProblem(undefined) };
}
