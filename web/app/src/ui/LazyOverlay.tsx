import { type ReactNode, Suspense, useEffect } from "react";
import { ErrorBoundary } from "./ErrorBoundary";
import { toast } from "./toast";

/** Holds a menu or dialog whose code loads on demand. If that fails, as it does offline, the page behind it lives on. */
export function LazyOverlay({ onClose, children }: { onClose: () => void; children: ReactNode }): ReactNode {
  return (
    <ErrorBoundary fallback={<GiveUp onClose={onClose} />}>
      <Suspense>{children}</Suspense>
    </ErrorBoundary>
  );
}

function GiveUp({ onClose }: { onClose: () => void }): ReactNode {
  useEffect(() => {
    toast("That could not be opened. Check your connection, then reload the page.");
    onClose();
  }, [onClose]);
  return null;
}
