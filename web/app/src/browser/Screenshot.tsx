import { lazy, type ReactNode, useCallback, useEffect, useRef, useState } from "react";
import { api } from "../api";
import { Button } from "../ui/Button";
import { LazyOverlay } from "../ui/LazyOverlay";
import { useLoad } from "../ui/useLoad";

const ScreenshotDialog = lazy(() => import("./ScreenshotDialog"));

interface ScreenshotProps {
  threadId: string;
  hash: string;
  /** The step's. */
  number: number;
  site: string | undefined;
}

/** Its box has a fixed size, and is filled once it comes into view: a thread can hold hundreds. */
export function Screenshot(props: ScreenshotProps): ReactNode {
  const box = useRef<HTMLDivElement>(null);
  const [seen, setSeen] = useState(false);

  useEffect(() => {
    if (seen || !box.current) return undefined;
    const observer = new IntersectionObserver((entries) => entries.some((it) => it.isIntersecting) && setSeen(true));
    observer.observe(box.current);
    return () => observer.disconnect();
  }, [seen]);

  return (
    <div ref={box} className="step-screenshot">
      {seen && <Thumbnail {...props} />}
    </div>
  );
}

function Thumbnail({ threadId, hash, number, site }: ScreenshotProps): ReactNode {
  const { value, problem, reload } = useLoad(useCallback(() => api.blob(threadId, hash), [threadId, hash]));
  const [broken, setBroken] = useState(false);
  const [open, setOpen] = useState(false);
  const close = (): void => setOpen(false);

  if (broken) return <small>The screenshot cannot be shown.</small>;
  if (problem !== undefined) {
    return (
      <Button size="sm" title={problem} onClick={reload}>
        Load the screenshot
      </Button>
    );
  }
  if (value === undefined) return null;
  const source = `data:image/jpeg;base64,${value}`;
  return (
    <>
      <button type="button" className="step-thumbnail" aria-haspopup="dialog" onClick={() => setOpen(true)}>
        <img src={source} alt={`Screenshot of step ${number}`} decoding="async" onError={() => setBroken(true)} />
      </button>
      {open && (
        <LazyOverlay onClose={close}>
          <ScreenshotDialog source={source} site={site} onClose={close} />
        </LazyOverlay>
      )}
    </>
  );
}
