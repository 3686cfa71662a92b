import type { LiveThread, Thread, ThreadState } from "@sidelight/client";
import { MessageSquareOff, Unplug } from "lucide-react";
import type { ReactNode } from "react";
import { describeError } from "../api";
import { Dock } from "../composer/Dock";
import { NEW_THREAD } from "../composer/draft";
import { useOutbox } from "../composer/outbox";
import { Button } from "../ui/Button";
import { Loading, Placeholder } from "../ui/Placeholder";
import "./thread.css";
import { startNewThreadHere } from "./threads";
import { Transcript } from "./Transcript";
import type { FollowedThread } from "./useThread";

interface ChatProps extends FollowedThread {
  /** These two are drawn around the composer while there are no messages. */
  greeting: ReactNode;
  suggestions: ReactNode;
}

/** One component for a new thread and an existing one, so the composer keeps its focus when the first becomes the second. */
export function Chat({ live, state, thread, greeting, suggestions }: ChatProps): ReactNode {
  const threadId = live?.id;
  const outgoing = useOutbox(threadId ?? NEW_THREAD, thread);

  if (live && (state?.phase === "missing" || state?.phase === "failed"))
    return <Unavailable live={live} state={state} />;

  const loading = state?.phase === "loading";
  const excerpt = state?.phase === "ready" ? state.excerpt : undefined;
  const blank = !loading && outgoing.length === 0 && (!thread || isEmpty(thread));
  return (
    <div className="chat" data-blank={blank}>
      {loading && <Loading>Loading the thread…</Loading>}
      {blank && greeting}
      {!loading && !blank && (
        <Transcript key={threadId} live={live} thread={thread} excerpt={excerpt} outgoing={outgoing} />
      )}
      <Dock threadId={threadId} thread={thread} />
      {blank && suggestions}
    </div>
  );
}

/** A rewind can take all messages, but their replacement is on its way. */
function isEmpty(thread: Thread): boolean {
  return thread.messages.length === 0 && thread.queued.length === 0 && thread.rewoundAt === undefined;
}

function Unavailable({ live, state }: { live: LiveThread; state: ThreadState }): ReactNode {
  return state.phase === "failed" ? (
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
      action={<Button onClick={startNewThreadHere}>Start a new thread</Button>}
    >
      It was deleted, or the address is wrong.
    </Placeholder>
  );
}
