import { type ReactNode, type RefObject, useEffect, useEffectEvent, useRef } from "react";
import { Button } from "./Button";
import { useAction } from "./useAction";

interface LoadMoreProps {
  label: string;
  load: () => Promise<void>;
  scroller: RefObject<HTMLElement | null>;
}

/** A button that presses itself as it nears the screen. Give it a new key for each page. */
export function LoadMore({ label, load, scroller }: LoadMoreProps): ReactNode {
  const { busy, problem, run } = useAction();
  const element = useRef<HTMLDivElement>(null);
  const onNear = useEffectEvent(() => problem === undefined && run(load));

  useEffect(() => {
    const observer = new IntersectionObserver((entries) => entries.at(-1)?.isIntersecting && onNear(), {
      root: scroller.current,
      rootMargin: "600px 0px",
    });
    if (element.current) observer.observe(element.current);
    return () => observer.disconnect();
  }, [scroller]);

  return (
    <div className="load-more" ref={element}>
      {problem && <p role="alert">{problem}</p>}
      <Button variant="ghost" size="sm" busy={busy} onClick={() => run(load)}>
        {problem ? "Try again" : label}
      </Button>
    </div>
  );
}
