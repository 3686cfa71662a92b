import { useEffect, useEffectEvent, useState } from "react";

const PAUSE_MS = 250;

/** The text of a box that follows `settled`, and reports a change once the typing pauses. */
export function useTyped(settled: string, onSettle: (text: string) => void): [string, (text: string) => void] {
  const [typed, setTyped] = useState<string>();
  const settle = useEffectEvent((text: string) => {
    onSettle(text);
    setTyped(undefined);
  });

  useEffect(() => {
    if (typed === undefined) return undefined;
    const timer = setTimeout(() => settle(typed), PAUSE_MS);
    return () => clearTimeout(timer);
  }, [typed]);

  return [typed ?? settled, setTyped];
}
