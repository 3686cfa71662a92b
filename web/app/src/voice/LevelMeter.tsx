import type { Readable } from "@sidelight/client";
import { type ReactNode, useEffect, useRef } from "react";

/** The range that the bars show, in dBFS. */
const [QUIETEST, LOUDEST] = [-55, -15];

/** It changes fifty times a second, so it goes past React. */
export function LevelMeter({ level }: { level: Readable<number> }): ReactNode {
  const meter = useRef<HTMLSpanElement>(null);
  useEffect(
    () =>
      level.subscribe(() => {
        const share = (20 * Math.log10(level.get()) - QUIETEST) / (LOUDEST - QUIETEST);
        meter.current?.style.setProperty("--level", Math.max(0, Math.min(1, share)).toFixed(1));
      }),
    [level],
  );
  return (
    <span ref={meter} className="voice-level" aria-hidden>
      <i />
      <i />
      <i />
      <i />
      <i />
    </span>
  );
}
