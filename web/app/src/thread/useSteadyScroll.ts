import { type RefObject, useCallback, useLayoutEffect, useRef, useState } from "react";
import { SteadyScroll } from "./steadyScroll";

interface SteadyScrollHandle {
  scroller: RefObject<HTMLDivElement | null>;
  following: boolean;
  toBottom: () => void;
}

export function useSteadyScroll(): SteadyScrollHandle {
  const scroller = useRef<HTMLDivElement>(null);
  const steady = useRef<SteadyScroll>(null);
  const [following, setFollowing] = useState(true);

  useLayoutEffect(() => {
    if (!scroller.current) return undefined;
    const created = new SteadyScroll(scroller.current, setFollowing);
    steady.current = created;
    return () => created.stop();
  }, []);

  const toBottom = useCallback(() => steady.current?.toBottom(), []);
  return { scroller, following, toBottom };
}
