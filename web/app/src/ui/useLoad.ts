import { useCallback, useEffect, useState } from "react";
import { describeError } from "../api";

export interface Load<T> {
  value?: T;
  problem?: string;
  /** The old value stays until the new one arrives. */
  reload: () => void;
}

/** Runs `load` on mount and whenever its identity changes. Late answers are dropped. */
export function useLoad<T>(load: () => Promise<T>): Load<T> {
  const [result, setResult] = useState<{ value?: T; problem?: string }>({});
  const [attempt, setAttempt] = useState(0);

  useEffect(() => {
    let current = true;
    load().then(
      (value) => current && setResult({ value }),
      (error: unknown) => current && setResult({ problem: describeError(error) }),
    );
    return () => {
      current = false;
    };
  }, [load, attempt]);

  const reload = useCallback(() => setAttempt((count) => count + 1), []);
  return { ...result, reload };
}
