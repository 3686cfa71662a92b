import { type ReactNode, useEffect, useMemo, useRef, useState } from "react";
import type { Highlighter } from "./highlighter";
import "./highlight.css";

/** Longer code stays plain: highlighting it would hold up the page. */
const MAX_CHARS = 60_000;
/** Growing code is highlighted again less often as it gets longer, so that the work stays a small share of the time. */
const CHARS_PER_MS = 20;

/** Code, plain at once and coloured when its grammar has loaded. */
export function Highlighted({ code, language }: { code: string; language?: string }): ReactNode {
  const highlight = useHighlighter(language);
  const lagging = useLagging(code, code.length / CHARS_PER_MS);
  const coloured = code.startsWith(lagging) ? lagging : code;
  const nodes = useMemo(
    () => (highlight && coloured.length <= MAX_CHARS ? highlight(coloured) : coloured),
    [highlight, coloured],
  );
  return (
    <code>
      {nodes}
      {code.slice(coloured.length)}
    </code>
  );
}

function useHighlighter(language: string | undefined): Highlighter | undefined {
  const [loaded, setLoaded] = useState<{ language: string; highlight?: Highlighter }>();
  useEffect(() => {
    if (language === undefined) return undefined;
    let wanted = true;
    import("./highlighter")
      .then(({ loadHighlighter }) => loadHighlighter(language))
      .then((highlight) => wanted && setLoaded({ language, highlight }))
      // Offline, the code stays plain.
      .catch(() => {});
    return () => void (wanted = false);
  }, [language]);
  return loaded?.language === language ? loaded?.highlight : undefined;
}

/** Follows `value`, at most once in `ms`. */
function useLagging(value: string, ms: number): string {
  const [lagging, setLagging] = useState(value);
  const caughtUpAt = useRef(0);
  useEffect(() => {
    if (value === lagging) return undefined;
    const catchUp = (): void => {
      caughtUpAt.current = performance.now();
      setLagging(value);
    };
    const timer = setTimeout(catchUp, caughtUpAt.current + ms - performance.now());
    return () => clearTimeout(timer);
  }, [value, lagging, ms]);
  return lagging;
}
