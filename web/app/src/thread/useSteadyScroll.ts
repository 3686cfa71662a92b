import { type RefObject, useCallback, useLayoutEffect, useRef, useState } from "react";
import { SteadyScroll } from "./steadyScroll";

interface SteadyScrollHandle {
  scroller: RefObject<HTMLDivElement | null>;
  following: boolean;
  toBottom: () => void;
  hold: (element: Element) => void;
}

/** `endsWithNewest` is false while the bottom is only where loading has got to. */
export function useSteadyScroll(endsWithNewest: boolean): SteadyScrollHandle {
  const scroller = useRef<HTMLDivElement>(null);
  const steady = useRef<SteadyScroll>(null);
  const [following, setFollowing] = useState(true);

  useLayoutEffect(() => {
    if (!scroller.current) return undefined;
    const created = new SteadyScroll(scroller.current, setFollowing);
    steady.current = created;
    return () => created.stop();
  }, []);

  useLayoutEffect(() => steady.current?.allowFollowing(endsWithNewest), [endsWithNewest]);

  const hold = useCallback((element: Element) => steady.current?.hold(element), []);
  const toBottom = useCallback(() => steady.current?.toBottom(), []);
  return { scroller, following, toBottom, hold };
}
