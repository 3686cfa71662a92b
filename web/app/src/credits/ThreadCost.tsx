import type { Thread } from "@sidelight/client";
import { lazy, type ReactNode, Suspense } from "react";
import { useSession } from "../session/session";
import { ErrorBoundary } from "../ui/ErrorBoundary";

const CostButton = lazy(() => import("./CostButton"));

/** In a thread's header. While credits are off it draws and loads nothing. */
export function ThreadCost({ thread }: { thread: Thread }): ReactNode {
  if (!useSession().credits) return null;
  const lastAnswer = thread.messages.findLast(({ role, open }) => role !== "user" && !open);
  return (
    <ErrorBoundary fallback={<></>}>
      <Suspense>
        <CostButton key={thread.id} threadId={thread.id} lastAnswerId={lastAnswer?.id} />
      </Suspense>
    </ErrorBoundary>
  );
}
