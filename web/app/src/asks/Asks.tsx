import type { Ask } from "@sidelight/client";
import { lazy, type ReactNode, Suspense, useState } from "react";
import { Button } from "../ui/Button";
import { ErrorBoundary } from "../ui/ErrorBoundary";
import { Notice } from "../ui/Notice";
import { ApprovalCard } from "./ApprovalCard";
import type { AskProps } from "./AskCard";
import { LateNote } from "./LateNote";

const DialogCard = lazy(() => import("./DialogCard"));
const PermissionCard = lazy(() => import("./PermissionCard"));
const FormCard = lazy(() => import("./FormCard"));
const GrantCard = lazy(() => import("../browser/GrantCard"));
const StepApprovalCard = lazy(() => import("../browser/StepApprovalCard"));
const UrlCard = lazy(() => import("./UrlCard"));

/** False for a newer server's kind. */
export function canDraw(ask: Ask): boolean {
  return ["approval", "form", "url", "permission", "confirm", "select", "input", "editor", "grant"].includes(ask.kind);
}

/** One open ask: the oldest, unless the person has turned to another. A new one never takes a shown one's place. */
export function Asks({ threadId, asks }: { threadId: string | undefined; asks: Ask[] }): ReactNode {
  const [turnedTo, setTurnedTo] = useState<string>();
  const drawable = asks.filter(canDraw);
  const at = Math.max(
    0,
    drawable.findIndex(({ id }) => id === turnedTo),
  );
  const ask = drawable[at];
  const others = { count: drawable.length - 1, showNext: () => setTurnedTo(drawable[at + 1]?.id) };
  return (
    <div className="asks">
      <LateNote />
      {threadId && ask ? (
        <ErrorBoundary key={ask.id} fallback={<Undrawn />}>
          <Suspense>{draw(threadId, ask, others)}</Suspense>
        </ErrorBoundary>
      ) : (
        asks.length > 0 && <Undrawn />
      )}
    </div>
  );
}

function draw(threadId: string, ask: Ask, others: AskProps<unknown>["others"]): ReactNode {
  switch (ask.kind) {
    case "approval":
      if (ask.step) return <StepApprovalCard ask={ask} step={ask.step} others={others} />;
      return <ApprovalCard threadId={threadId} ask={ask} others={others} />;
    case "grant":
      return <GrantCard ask={ask} others={others} />;
    case "form":
      return <FormCard ask={ask} others={others} />;
    case "url":
      return <UrlCard ask={ask} others={others} />;
    case "permission":
      return <PermissionCard threadId={threadId} ask={ask} others={others} />;
    case "confirm":
    case "select":
    case "input":
    case "editor":
      return <DialogCard ask={ask} others={others} />;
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
