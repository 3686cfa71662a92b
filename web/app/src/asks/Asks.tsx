import type { Ask } from "@sidelight/client";
import { lazy, type ReactNode, Suspense } from "react";
import { Button } from "../ui/Button";
import { ErrorBoundary } from "../ui/ErrorBoundary";
import { Notice } from "../ui/Notice";
import { ApprovalCard } from "./ApprovalCard";

const FormCard = lazy(() => import("./FormCard"));
const UrlCard = lazy(() => import("./UrlCard"));

/** False for a newer server's kind. */
export function canDraw(ask: Ask): boolean {
  return ["approval", "form", "url"].includes(ask.kind);
}

/** The oldest open ask. The others wait behind it. */
export function Asks({ threadId, asks }: { threadId: string | undefined; asks: Ask[] }): ReactNode {
  const ask = asks.find(canDraw);
  return (
    <div className="asks">
      {threadId && ask ? (
        <ErrorBoundary key={ask.id} fallback={<Undrawn />}>
          <Suspense>{draw(threadId, ask, asks.length - 1)}</Suspense>
        </ErrorBoundary>
      ) : (
        asks.length > 0 && <Undrawn />
      )}
    </div>
  );
}

function draw(threadId: string, ask: Ask, others: number): ReactNode {
  switch (ask.kind) {
    case "approval":
      return <ApprovalCard threadId={threadId} ask={ask} others={others} />;
    case "form":
      return <FormCard ask={ask} others={others} />;
    case "url":
      return <UrlCard ask={ask} others={others} />;
  }
}

function Undrawn(): ReactNode {
  const reload = (
    <Button size="sm" onClick={() => location.reload()}>
      Reload
    </Button>
  );
  return (
    <Notice tone="warning" action={reload}>
      A question is waiting that this page cannot show. A reload may help.
    </Notice>
  );
}
