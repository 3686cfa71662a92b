import type { MiniApp } from "@sidelight/client";
import { SquarePen, X } from "lucide-react";
import { type ReactNode, Suspense } from "react";
import { ThreadBrowser } from "../browser/ThreadBrowser";
import { NEW_THREAD } from "../composer/draft";
import { ThreadCost } from "../credits/ThreadCost";
import { isPhone } from "../shell/layout";
import { Chat } from "../thread/Chat";
import { Suggestions } from "../thread/Suggestions";
import { ThreadFolder } from "../thread/ThreadFolder";
import { ThreadMenu } from "../thread/ThreadMenu";
import { startNewThreadHere, titleOf } from "../thread/threads";
import type { FollowedThread } from "../thread/useThread";
import { ErrorBoundary } from "../ui/ErrorBoundary";
import { IconButton } from "../ui/IconButton";
import { OutOfSight, useUnconsumedEscape } from "../ui/useUnconsumedEscape";
import { AppGreeting, suggestionsFor } from "./AppGreeting";
import { HistoryMenu } from "./HistoryMenu";

export const SHUT_BUTTON_ID = "shut-chat";

interface ChatSideProps {
  /** Undefined until it is listed, and once it is removed. */
  app: MiniApp | undefined;
  followed: FollowedThread;
  open: boolean;
  onShut: () => void;
}

/** It stays mounted while it is shut, so that its views keep their state and the agent can still read them. */
export function ChatSide({ app, followed, open, onShut }: ChatSideProps): ReactNode {
  const { live, thread } = followed;
  // While a turn runs or an ask waits, Escape is theirs.
  useUnconsumedEscape(() => open && isPhone.get() && (thread?.status ?? "idle") === "idle" && onShut());

  return (
    <>
      <div className="mini-scrim" onClick={onShut} />
      <section className="mini-chat" aria-label="Chat" inert={!open}>
        <header className="page-header">
          <div className="page-title">
            <h2 className="truncate">{thread ? titleOf(thread) : live ? "Thread" : "New chat"}</h2>
            {thread && <ThreadMenu thread={thread} label="Thread options" />}
            {thread && <ThreadCost thread={thread} />}
            {thread && thread.messages.length > 0 && (
              <ThreadFolder threadId={thread.id} agentId={thread.agent} folder={thread.folder} />
            )}
            {(thread || !live) && <ThreadBrowser threadId={live?.id} />}
          </div>
          {app && <HistoryMenu appId={app.id} openId={live?.id} />}
          {app && <IconButton label="New chat" icon={SquarePen} onClick={startNewThreadHere} />}
          <IconButton id={SHUT_BUTTON_ID} label="Close the chat" icon={X} onClick={onShut} />
        </header>
        {/* Whatever fails or waits in the chat must not take the app with it. */}
        <ErrorBoundary resetKey={live}>
          <Suspense>
            <OutOfSight value={!open}>
              <Chat
                {...followed}
                greeting={<AppGreeting app={app} />}
                suggestions={<Suggestions threadId={live?.id ?? NEW_THREAD} items={suggestionsFor(app)} />}
              />
            </OutOfSight>
          </Suspense>
        </ErrorBoundary>
      </section>
    </>
  );
}
