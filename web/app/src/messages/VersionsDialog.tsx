import type { Message, MessagePage } from "@sidelight/client";
import { ChevronLeft, ChevronRight, GitFork } from "lucide-react";
import { type ReactNode, useCallback, useState } from "react";
import { api } from "../api";
import { formatMoment } from "../format";
import { Button } from "../ui/Button";
import { Dialog } from "../ui/Dialog";
import { IconButton } from "../ui/IconButton";
import { Loaded } from "../ui/Loaded";
import { Notice } from "../ui/Notice";
import { useAction } from "../ui/useAction";
import { useLoad } from "../ui/useLoad";
import { forkFrom } from "./fork";
import { OpenVersion } from "./MessageMarks";
import { MessageView } from "./MessageView";
import "./versions.css";

const PAGE = 50;
/** The most that the server gives at once. */
const LARGE_PAGE = 200;

interface VersionsDialogProps {
  threadId: string;
  /** The first of the replaced messages. */
  from: string;
  onClose: () => void;
}

export default function VersionsDialog({ threadId, from, onClose }: VersionsDialogProps): ReactNode {
  // The first message of each version that was stepped through, so that "Newer" can go back.
  const [trail, setTrail] = useState([from]);
  const shown = trail.at(-1) ?? from;
  const load = useLoad(useCallback(() => api.messages(threadId, { from: shown, limit: PAGE }), [threadId, shown]));
  const page = load.value?.messages[0]?.id === shown ? load.value : undefined;
  const first = page?.messages[0];
  const older = first?.replaces;
  const stepBack = useCallback((messageId: string) => setTrail((ids) => [...ids, messageId]), []);
  const { busy, problem, run } = useAction();

  return (
    <Dialog title="Earlier version" kind="wide" onClose={onClose}>
      <div className="versions-bar">
        <IconButton
          label="Older version"
          icon={ChevronLeft}
          aria-disabled={older === undefined}
          onClick={() => older !== undefined && stepBack(older)}
        />
        <IconButton
          label="Newer version"
          icon={ChevronRight}
          aria-disabled={trail.length === 1}
          onClick={() => trail.length > 1 && setTrail(trail.slice(0, -1))}
        />
        <p className="truncate" role="status">
          {trail.length === 1 ? "1 version" : `${trail.length} versions`} back
          {first && ` · ${formatMoment(first.createdAt)}`}
        </p>
      </div>
      <div key={shown} className="versions dialog-scroller" role="region" aria-label="Replaced messages" tabIndex={0}>
        <OpenVersion value={stepBack}>
          <Loaded load={{ ...load, value: page }} what="this version">
            {(loaded) => <Run threadId={threadId} page={loaded} />}
          </Loaded>
        </OpenVersion>
      </div>
      {problem && <Notice tone="danger">{problem}</Notice>}
      <div className="dialog-actions">
        <Button
          variant="primary"
          icon={GitFork}
          busy={busy}
          disabled={!page}
          onClick={() => page && run(async () => forkFrom(threadId, await lastId(threadId, page)).then(onClose))}
        >
          Go on in a new thread
        </Button>
      </div>
    </Dialog>
  );
}

function Run({ threadId, page }: { threadId: string; page: MessagePage }): ReactNode {
  const [{ messages, hasMore }, setRead] = useState(page);
  const { busy, problem, run } = useAction();

  async function readOn(): Promise<void> {
    const next = await api.messages(threadId, { from: idOfLast(messages), limit: PAGE });
    setRead({ messages: [...messages, ...next.messages.slice(1)], hasMore: next.hasMore });
  }

  return (
    <>
      {messages.map((message) => (
        <MessageView key={message.id} threadId={threadId} message={message} replaced />
      ))}
      {hasMore && (
        <div className="load-more">
          {problem && <p role="alert">{problem}</p>}
          <Button variant="ghost" size="sm" busy={busy} onClick={() => run(readOn)}>
            Show later
          </Button>
        </div>
      )}
    </>
  );
}

/** Of the whole version, however little of it has been shown. */
async function lastId(threadId: string, { messages, hasMore }: MessagePage): Promise<string> {
  const from = idOfLast(messages);
  return hasMore ? lastId(threadId, await api.messages(threadId, { from, limit: LARGE_PAGE })) : from;
}

function idOfLast(messages: Message[]): string {
  return messages.at(-1)?.id ?? "";
}
