import type { Message, Part, Quote } from "@sidelight/client";
import { Plug } from "lucide-react";
import { lazy, memo, type ReactNode, Suspense, useMemo, useState } from "react";
import { FileParts } from "../attachments/FileParts";
import { Markdown } from "../markdown/Markdown";
import { PartHome } from "../parts/home";
import { RichParts } from "../parts/RichParts";
import { Quotes } from "../pointing/Quotes";
import { ErrorBoundary } from "../ui/ErrorBoundary";
import { Button } from "../ui/Button";
import { LazyOverlay } from "../ui/LazyOverlay";
import { Notice } from "../ui/Notice";
import { useSelected } from "../ui/useStore";
import { ViewAuthor } from "../views/author";
import { shownState } from "./callStates";
import { closeEdit, openEdits } from "./edits";
import { EndingNote } from "./EndingNote";
import { MessageActions } from "./MessageActions";
import { MessageMarks } from "./MessageMarks";
import "./messages.css";
import { ReasoningRow } from "./ReasoningRow";
import { SummaryRow } from "./SummaryRow";
import { filesOf, isTyped, quotesOf, textOf } from "./text";
import { ToolCall } from "./ToolCall";

const MessageEditor = lazy(() => import("./MessageEditor"));
const Plan = lazy(() => import("../parts/Plan"));

const LONG_TEXT_CHARS = 1_500;

interface MessageViewProps {
  threadId: string;
  message: Message;
  latest?: boolean;
  /** It is part of an earlier version, and can only be read or forked from. */
  replaced?: boolean;
}

export const MessageView = memo(function MessageView(props: MessageViewProps) {
  const { threadId, message, latest = false, replaced = false } = props;
  const { id, open, createdAt, guest } = message;
  const yours = message.role === "user" && guest === undefined;
  const typed = isTyped(message);
  const editing = useSelected(openEdits, (ids) => ids.includes(id)) && !replaced;
  const byHand = yours && !typed;
  const home = useMemo(() => ({ id, open, createdAt, replaced }), [id, open, createdAt, replaced]);
  const written = typed && (
    <>
      <FileParts threadId={threadId} files={filesOf(message)} />
      <UserText text={textOf(message)} quotes={quotesOf(message)} />
    </>
  );
  return (
    <article
      className={`message ${typed ? "message-user" : "message-agent"}`}
      aria-label={yours ? "You" : (guest ?? "Agent")}
      aria-busy={message.open}
      data-latest={latest && !typed}
      data-message={id}
    >
      {byHand && <p className="message-caption">You ran a tool by hand</p>}
      {guest !== undefined && <GuestCaption name={guest} />}
      {editing ? (
        <LazyOverlay onClose={() => closeEdit(id)}>
          <Suspense fallback={written}>
            <MessageEditor threadId={threadId} message={message} />
          </Suspense>
        </LazyOverlay>
      ) : typed ? (
        written
      ) : (
        <ViewAuthor value={byHand ? "you" : "the agent"}>
          <PartHome value={home}>
            {message.parts.map((part, index) => (
              <PartView
                key={part.kind === "tool" ? part.id : index}
                threadId={threadId}
                part={part}
                streaming={message.open && index === message.parts.length - 1}
              />
            ))}
          </PartHome>
        </ViewAuthor>
      )}
      {message.ending && <EndingNote threadId={threadId} message={message} ending={message.ending} latest={latest} />}
      <div className="message-footer">
        {open ? (
          <Activity message={message} />
        ) : (
          <>
            <MessageMarks message={message} />
            <MessageActions threadId={threadId} message={message} replaced={replaced} />
          </>
        )}
      </div>
    </article>
  );
});

function GuestCaption({ name }: { name: string }): ReactNode {
  return (
    <p className="message-caption message-guest">
      <Plug size={14} aria-hidden />
      <bdi className="truncate">{name}</bdi> <span className="badge">Outside MCP client</span>
    </p>
  );
}

export function UserText({ text, quotes = [] }: { text: string; quotes?: Quote[] }): ReactNode {
  const [whole, setWhole] = useState(false);
  const long = text.length > LONG_TEXT_CHARS;
  return (
    <>
      <Quotes quotes={quotes} />
      {text !== "" && (
        <div className="user-text" data-anchor>
          <p>{long && !whole ? `${text.slice(0, LONG_TEXT_CHARS).replace(/[\ud800-\udbff]$/, "")}…` : text}</p>
          {long && (
            <Button variant="ghost" size="sm" onClick={() => setWhole(!whole)}>
              {whole ? "Show less" : "Show all"}
            </Button>
          )}
        </div>
      )}
    </>
  );
}

interface PartViewProps {
  threadId: string;
  part: Part;
  streaming: boolean;
}

const PartView = memo(function PartView(props: PartViewProps) {
  const content = drawPart(props);
  if (!content) return null;
  return (
    <div className={`part part-${props.part.kind}`} data-anchor>
      <ErrorBoundary
        resetKey={props.part}
        fallback={<Notice tone="warning">This part could not be drawn. Reload the page to try again.</Notice>}
      >
        {content}
      </ErrorBoundary>
    </div>
  );
});

function drawPart({ threadId, part, streaming }: PartViewProps): ReactNode {
  switch (part.kind) {
    case "text":
      return part.text.trim() && <Markdown text={part.text} streaming={streaming} />;
    case "reasoning":
      return part.text.trim() && <ReasoningRow text={part.text} streaming={streaming} />;
    case "tool":
      return <ToolCall threadId={threadId} part={part} />;
    case "notice":
      return <Notice>{part.text}</Notice>;
    case "rich":
      return <RichParts threadId={threadId} parts={part.parts} fallback={part.text} />;
    case "file":
      return <FileParts threadId={threadId} files={[part]} />;
    case "summary":
      return <SummaryRow text={part.text} streaming={streaming} />;
    case "plan":
      return (
        part.entries.length > 0 && (
          <Suspense>
            <Plan entries={part.entries} />
          </Suspense>
        )
      );
    default:
      // A newer server's part.
      return null;
  }
}

function Activity({ message }: { message: Message }): ReactNode {
  const waiting = message.parts.some((part) => part.kind === "tool" && shownState(part) === "waiting");
  return !waiting && <span className="activity" aria-hidden />;
}
