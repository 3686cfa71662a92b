import { nextFrame } from "@sidelight/client";
import { type ComponentType, memo, useEffect, useState } from "react";

const FORMULAS_PER_FRAME = 2;

export interface MathsProps {
  tex: string;
  display: boolean;
}

let loaded: ComponentType<MathsProps> | undefined;
const waiting = new Set<() => void>();

/** Its source, until KaTeX has come. Suspense would hold back all that wait while text streams, then draw them at once. */
export const Maths = memo(function Maths(props: MathsProps) {
  const [{ Formula }, setDrawer] = useState({ Formula: loaded });

  useEffect(() => {
    if (Formula) return undefined;
    const draw = (): void => setDrawer({ Formula: loaded });
    waiting.add(draw);
    // Offline, the source stays.
    if (waiting.size === 1) load().catch(() => waiting.clear());
    return () => void waiting.delete(draw);
  }, [Formula]);

  if (Formula) return <Formula {...props} />;
  return (
    <span className={props.display ? "maths-block" : undefined}>
      <code>{props.tex}</code>
    </span>
  );
});

async function load(): Promise<void> {
  loaded = (await import("./Formula")).default;
  while (waiting.size > 0) {
    await new Promise<void>((done) => nextFrame(done));
    // The newest are those in view.
    for (const draw of [...waiting].slice(-FORMULAS_PER_FRAME)) {
      waiting.delete(draw);
      draw();
    }
  }
}
