import { lazy, type ReactNode, Suspense, useEffect, useState } from "react";
import { useSession } from "../session/session";
import { ErrorBoundary } from "../ui/ErrorBoundary";

const NotificationOffer = lazy(() => import("./NotificationOffer"));

/** Mount it while a turn runs. It offers notifications once the turn is long enough to end in one. */
export function LongTurnOffer(): ReactNode {
  const { longTurnSeconds } = useSession().limits;
  const [isLong, setIsLong] = useState(false);

  useEffect(() => {
    const timer = setTimeout(setIsLong, longTurnSeconds * 1_000, true);
    return () => clearTimeout(timer);
  }, [longTurnSeconds]);

  if (!isLong) return null;
  return (
    <ErrorBoundary fallback={<></>}>
      <Suspense>
        <NotificationOffer>Get a notification when this ends or needs you.</NotificationOffer>
      </Suspense>
    </ErrorBoundary>
  );
}
