import { Store } from "@sidelight/client";
import { type ReactNode, useEffect, useState } from "react";
import { draftMessage, focusComposer, focusRequests, NEW_THREAD } from "../composer/draft";
import { appPath, navigate, threadPath } from "../router";
import { isPhone } from "../shell/layout";
import { type FollowedThread, useThread } from "../thread/useThread";
import { useStore } from "../ui/useStore";
import { surfaces } from "../views/surfaces";
import { findApp, useApps } from "./apps";
import { AppSide } from "./AppSide";
import { CHAT_BUTTON_ID, ChatButton } from "./ChatButton";
import { rememberOpen, restsOpen } from "./chatLayout";
import { ChatSide, SHUT_BUTTON_ID } from "./ChatSide";
import "./mini-page.css";
import { Split } from "./Split";

/** Give it a new key for each app. */
export default function MiniAppPage({ appId, threadId }: { appId: string; threadId: string | undefined }): ReactNode {
  const { value: list, problem } = useApps();
  useExpectedWhile(!list && problem === undefined);
  const app = findApp(list, appId);
  const followed = useOwnThread(appId, threadId);
  const phone = useStore(isPhone);
  const [shown] = useState(() => new Store(restsOpen()));

  // Whatever wants the composer wants the chat, and so does whoever opens a thread.
  useEffect(() => focusRequests.subscribe(() => shown.set(true)), [shown]);
  useEffect(() => {
    if (threadId !== undefined) shown.set(true);
  }, [shown, threadId]);

  const hasChat = app !== undefined || threadId !== undefined;
  const open = useStore(shown) && hasChat;
  const gone = followed.state?.phase === "missing";
  const draftId = gone ? NEW_THREAD : (threadId ?? NEW_THREAD);

  function openChat(prompt?: string): void {
    if (gone) navigate(appPath(appId), { replace: true });
    if (prompt) draftMessage(draftId, prompt);
    else focusComposer();
  }

  function toggleChat(): void {
    rememberOpen(!open);
    if (open) shown.set(false);
    else focusComposer();
    // The button that had the focus is going, and on a touch screen the composer does not take it.
    requestAnimationFrame(() => {
      if (open || document.activeElement === document.body)
        document.getElementById(open ? CHAT_BUTTON_ID : SHUT_BUTTON_ID)?.focus();
    });
  }

  return (
    <Split
      chatOpen={open}
      app={
        <div className="mini-app" inert={open && phone}>
          <AppSide
            appId={appId}
            threadId={followed.thread?.id}
            draftId={draftId}
            onOpenChat={openChat}
            chatButton={hasChat && !open && <ChatButton thread={followed.thread} onClick={toggleChat} />}
          />
        </div>
      }
      chat={hasChat && <ChatSide app={app} followed={followed} open={open} onShut={toggleChat} />}
    />
  );
}

/** The thread can come before the list, and its agent must not then be told that no app is open. */
function useExpectedWhile(waiting: boolean): void {
  useEffect(() => {
    if (!waiting) return undefined;
    let arrive: () => void;
    surfaces.expect(new Promise<void>((resolve) => (arrive = resolve)));
    // Once the render that makes the frame is over.
    return () => void setTimeout(arrive);
  }, [waiting]);
}

/** A thread that is not this app's is sent to where it belongs. This app is never given it. */
function useOwnThread(appId: string, threadId: string | undefined): FollowedThread {
  const followed = useThread(threadId);
  const { thread } = followed;
  let elsewhere: string | undefined;
  if (thread && thread.appId !== appId)
    elsewhere = thread.appId === undefined ? threadPath(thread.id) : appPath(thread.appId, thread.id);

  useEffect(() => {
    if (elsewhere !== undefined) navigate(elsewhere, { replace: true });
  }, [elsewhere]);

  return elsewhere === undefined ? followed : { ...followed, state: { phase: "loading" }, thread: undefined };
}
