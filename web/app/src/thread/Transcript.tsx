import type { Excerpt, LiveThread, Retry, Thread } from "@sidelight/client";
import { ArrowDown } from "lucide-react";
import { lazy, type ReactNode, useEffect, useEffectEvent, useLayoutEffect, useRef, useState } from "react";
import { FileParts } from "../attachments/FileParts";
import type { Outgoing } from "../composer/outbox";
import { OpenVersion } from "../messages/MessageMarks";
import { UserText } from "../messages/MessageView";
import { IconButton } from "../ui/IconButton";
import { LazyOverlay } from "../ui/LazyOverlay";
import { LoadMore } from "../ui/LoadMore";
import { Notice } from "../ui/Notice";
import { useNow } from "../ui/useNow";
import { MessageList } from "./MessageList";
import { forgetLanding, useLanding } from "./useLanding";
import { useSteadyScroll } from "./useSteadyScroll";

const VersionsDialog = lazy(() => import("../messages/VersionsDialog"));

interface TranscriptProps {
  /** Both are undefined while the first message is making the thread. */
  live: LiveThread | undefined;
  thread: Thread | undefined;
  /** It is shown in place of the newest messages. */
  excerpt: Excerpt | undefined;
  outgoing: Outgoing[];
}

export function Transcript({ live, thread, excerpt, outgoing }: TranscriptProps): ReactNode {
  const { scroller, following, toBottom, hold } = useSteadyScroll(!excerpt);
  const [version, setVersion] = useState<string>();
  const closeVersion = (): void => setVersion(undefined);
  const shown = excerpt ?? thread;
  const lastSent = outgoing.at(-1)?.clientId;

  function toLatest(): void {
    forgetLanding();
    live?.closeExcerpt();
    toBottom();
  }

  const onSent = useEffectEvent(toLatest);
  useEffect(() => {
    if (lastSent) onSent();
  }, [lastSent]);

  // An edit or a retry is a sending too.
  const rewoundAt = useRef(thread?.rewoundAt);
  useEffect(() => {
    if (rewoundAt.current !== thread?.rewoundAt) toBottom();
    rewoundAt.current = thread?.rewoundAt;
  }, [thread?.rewoundAt, toBottom]);

  // An excerpt that has joined the newest messages is read on. One that was closed has left nothing to hold.
  const lastRead = useRef<string>(undefined);
  useLayoutEffect(() => {
    if (!excerpt && lastRead.current && !thread?.messages.some(({ id }) => id === lastRead.current)) toBottom();
    lastRead.current = excerpt?.messages[0]?.id;
  }, [excerpt, thread, toBottom]);

  useLanding({ live, messages: shown?.messages, scroller, hold });

  return (
    <>
      <div className="transcript" ref={scroller} role="region" aria-label="Conversation" tabIndex={0}>
        <div className="transcript-content column">
          {live && shown?.hasMore && (
            <LoadMore
              key={`before:${shown.messages[0]?.id}`}
              label="Show earlier"
              load={() => live.loadEarlier()}
              scroller={scroller}
            />
          )}
          {thread && shown && (
            <OpenVersion value={setVersion}>
              <MessageList threadId={thread.id} messages={shown.messages} newest={!excerpt} agent={thread.agent} />
            </OpenVersion>
          )}
          {live && excerpt?.hasLater && (
            <LoadMore
              key={`after:${excerpt.messages.at(-1)?.id}`}
              label="Show later"
              load={() => live.loadLater()}
              scroller={scroller}
            />
          )}
          {excerpt?.hasLater === false && <Notice>An edit or a retry has replaced these messages.</Notice>}
          {!excerpt && thread?.retry && <RetryNotice retry={thread.retry} />}
          {outgoing.map(({ clientId, text, quotes, files }) => (
            <div key={clientId} className="message message-user message-sending">
              <FileParts threadId={undefined} files={files} />
              <UserText text={text} quotes={quotes} />
              <div className="message-footer" />
            </div>
          ))}
        </div>
      </div>
      <div className="to-latest">
        {!following && <IconButton label="Go to the latest" icon={ArrowDown} onClick={toLatest} />}
      </div>
      {thread && version !== undefined && (
        <LazyOverlay onClose={closeVersion}>
          <VersionsDialog threadId={thread.id} from={version} onClose={closeVersion} />
        </LazyOverlay>
      )}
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
