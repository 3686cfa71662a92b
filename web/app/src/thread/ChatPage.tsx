import { type LiveThread, type Readable, Store, type Thread, type ThreadState } from "@sidelight/client";
import { MessageSquareOff, Unplug } from "lucide-react";
import { type ReactNode, useEffect, useMemo } from "react";
import { describeError } from "../api";
import { Dock } from "../composer/Dock";
import { NEW_THREAD } from "../composer/draft";
import { useOutbox } from "../composer/outbox";
import { PageHeader } from "../shell/PageHeader";
import { Button } from "../ui/Button";
import { Loading, Placeholder } from "../ui/Placeholder";
import { useStore } from "../ui/useStore";
import { Greeting, Suggestions } from "./Greeting";
import "./thread.css";
import { ThreadFolder } from "./ThreadFolder";
import { ThreadMenu } from "./ThreadMenu";
import { liveThread, startNewThread, titleOf } from "./threads";
import { Transcript } from "./Transcript";

const noThread: Readable<undefined> = new Store(undefined);

/** One component for a new thread and an existing one, so the composer keeps its focus when the first becomes the second. */
export function ChatPage({ threadId }: { threadId: string | undefined }): ReactNode {
  const live = useMemo(() => (threadId === undefined ? undefined : liveThread(threadId)), [threadId]);
  useEffect(() => live?.follow(), [live]);
  const state = useStore<ThreadState | undefined>(live?.state ?? noThread);
  const thread = state?.phase === "ready" ? state.thread : undefined;
  const outgoing = useOutbox(threadId ?? NEW_THREAD, thread);

  if (live && (state?.phase === "missing" || state?.phase === "failed"))
    return <Unavailable live={live} state={state} />;

  const loading = state?.phase === "loading";
  const blank = !loading && outgoing.length === 0 && (!thread || isEmpty(thread));
  return (
    <>
      <PageHeader title={thread ? titleOf(thread) : loading ? "Thread" : "New thread"} titleHidden={!thread}>
        {thread && <ThreadMenu threadId={thread.id} title={titleOf(thread)} label="Thread options" />}
        {thread && thread.messages.length > 0 && (
          <ThreadFolder threadId={thread.id} agentId={thread.agent} folder={thread.folder} />
        )}
      </PageHeader>
      <div className="chat" data-blank={blank}>
        {loading && <Loading>Loading the thread…</Loading>}
        {blank && <Greeting />}
        {!loading && !blank && <Transcript key={threadId} live={live} thread={thread} outgoing={outgoing} />}
        <Dock threadId={threadId} thread={thread} />
        {blank && <Suggestions threadId={threadId ?? NEW_THREAD} />}
      </div>
    </>
  );
}

function isEmpty(thread: Thread): boolean {
  return thread.messages.length === 0 && thread.queued.length === 0;
}

function Unavailable({ live, state }: { live: LiveThread; state: ThreadState }): ReactNode {
  return (
    <>
      <PageHeader title="Thread" titleHidden />
      {state.phase === "failed" ? (
        <Placeholder
          icon={Unplug}
          title="This thread could not be loaded"
          action={<Button onClick={() => void live.load()}>Try again</Button>}
        >
          {describeError(state.error)}
        </Placeholder>
      ) : (
        <Placeholder
          icon={MessageSquareOff}
          title="This thread does not exist"
          action={<Button onClick={startNewThread}>Start a new thread</Button>}
        >
          It was deleted, or the address is wrong.
        </Placeholder>
      )}
    </>
  );
}
