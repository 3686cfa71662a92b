import type { LiveThread, Retry, Thread } from "@sidelight/client";
import { ArrowDown } from "lucide-react";
import { type ReactNode, useEffect } from "react";
import type { Outgoing } from "../composer/outbox";
import { MessageView, UserText } from "../messages/MessageView";
import { IconButton } from "../ui/IconButton";
import { LoadMore } from "../ui/LoadMore";
import { Notice } from "../ui/Notice";
import { useNow } from "../ui/useNow";
import { useSteadyScroll } from "./useSteadyScroll";

interface TranscriptProps {
  /** Both are undefined while the first message is making the thread. */
  live: LiveThread | undefined;
  thread: Thread | undefined;
  outgoing: Outgoing[];
}

export function Transcript({ live, thread, outgoing }: TranscriptProps): ReactNode {
  const { scroller, following, toBottom } = useSteadyScroll();
  const lastSent = outgoing.at(-1)?.clientId;

  useEffect(() => {
    if (lastSent) toBottom();
  }, [lastSent, toBottom]);

  return (
    <>
      <div className="transcript" ref={scroller} role="region" aria-label="Conversation" tabIndex={0}>
        <div className="transcript-content column">
          {live && thread?.hasMore && (
            <LoadMore
              key={`before:${thread.messages[0]?.id}`}
              label="Show earlier"
              load={() => live.loadEarlier()}
              scroller={scroller}
            />
          )}
          {thread?.messages.map((message, index, messages) => (
            <MessageView
              key={message.id}
              threadId={thread.id}
              message={message}
              latest={index === messages.length - 1}
              prompt={index === messages.length - 1 ? messages[index - 1] : undefined}
            />
          ))}
          {thread?.retry && <RetryNotice retry={thread.retry} />}
          {outgoing.map(({ clientId, text, quotes }) => (
            <div key={clientId} className="message message-user message-sending">
              <UserText text={text} quotes={quotes} />
              <div className="message-footer" />
            </div>
          ))}
        </div>
      </div>
      <div className="to-latest">
        {!following && <IconButton label="Go to the latest" icon={ArrowDown} onClick={toBottom} />}
      </div>
      <p className="visually-hidden" role="status">
        {thread?.status === "running"
          ? "The agent is working."
          : thread?.status === "idle" && "The agent has finished."}
      </p>
    </>
  );
}

function RetryNotice({ retry }: { retry: Retry }): ReactNode {
  const seconds = Math.ceil((retry.at - useNow(500)) / 1_000);
  return (
    <Notice tone="warning">
      <strong>
        Trying again<span aria-hidden>{seconds > 0 && ` in ${seconds} s`}</span> (attempt {retry.attempt} of{" "}
        {retry.maxAttempts}).
      </strong>{" "}
      {retry.cause}
    </Notice>
  );
}
