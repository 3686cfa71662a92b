import { lazy, memo, Suspense } from "react";
import { useSession } from "../session/session";
import { ErrorBoundary } from "../ui/ErrorBoundary";
import { useStore } from "../ui/useStore";
import { devices } from "./devices";

const BrowserPicker = lazy(() => import("./BrowserPicker"));

/** In a thread's header. With no browser paired it draws and loads nothing. */
export const ThreadBrowser = memo(function ThreadBrowser({ threadId }: { threadId: string | undefined }) {
  const paired = useStore(devices).value;
  if (!useSession().abilities.browser || !paired?.length) return null;
  return (
    <ErrorBoundary fallback={<></>}>
      <Suspense>
        <BrowserPicker threadId={threadId} paired={paired} />
      </Suspense>
    </ErrorBoundary>
  );
});
