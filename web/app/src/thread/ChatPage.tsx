import type { ReactNode } from "react";
import { ThreadBrowser } from "../browser/ThreadBrowser";
import { NEW_THREAD } from "../composer/draft";
import { ThreadCost } from "../credits/ThreadCost";
import { AppBanner } from "../miniapps/AppBanner";
import { PageHeader } from "../shell/PageHeader";
import { Chat } from "./Chat";
import { FirstSuggestions, Greeting } from "./Greeting";
import { ThreadFolder } from "./ThreadFolder";
import { ThreadMenu } from "./ThreadMenu";
import { titleOf } from "./threads";
import { useThread } from "./useThread";

export function ChatPage({ threadId }: { threadId: string | undefined }): ReactNode {
  const followed = useThread(threadId);
  const { thread } = followed;
  return (
    <>
      <PageHeader title={thread ? titleOf(thread) : threadId ? "Thread" : "New thread"} titleHidden={!thread}>
        {thread?.archived && <span className="badge">Archived</span>}
        {thread && <ThreadMenu thread={thread} label="Thread options" />}
        {thread && <ThreadCost thread={thread} />}
        {thread && thread.messages.length > 0 && (
          <ThreadFolder threadId={thread.id} agentId={thread.agent} folder={thread.folder} />
        )}
        {(thread || !threadId) && <ThreadBrowser threadId={threadId} />}
      </PageHeader>
      {thread?.appId !== undefined && <AppBanner appId={thread.appId} threadId={thread.id} />}
      <Chat
        {...followed}
        greeting={<Greeting />}
        suggestions={<FirstSuggestions threadId={threadId ?? NEW_THREAD} />}
      />
    </>
  );
}
