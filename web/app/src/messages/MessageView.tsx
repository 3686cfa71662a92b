import type { Message, Part, Quote, Usage } from "@sidelight/client";
import { Plug } from "lucide-react";
import { lazy, memo, type ReactNode, Suspense, useMemo, useState } from "react";
import { formatCompact, formatCount, formatMoment } from "../format";
import { Markdown } from "../markdown/Markdown";
import { PartHome } from "../parts/home";
import { RichParts } from "../parts/RichParts";
import { Quotes } from "../pointing/Quotes";
import { ErrorBoundary } from "../ui/ErrorBoundary";
import { Button } from "../ui/Button";
import { CopyButton } from "../ui/CopyButton";
import { Notice } from "../ui/Notice";
import { ViewAuthor } from "../views/author";
import { shownState } from "./callStates";
import { EndingNote } from "./EndingNote";
import "./messages.css";
import { ReasoningRow } from "./ReasoningRow";
import { copyOf, quotesOf, textOf } from "./text";
import { ToolCall } from "./ToolCall";

const Plan = lazy(() => import("../parts/Plan"));

const LONG_TEXT_CHARS = 1_500;

interface MessageViewProps {
  threadId: string;
  message: Message;
  latest: boolean;
  /** The message that the latest one answers. */
  prompt: Message | undefined;
}

export const MessageView = memo(function MessageView({ threadId, message, latest, prompt }: MessageViewProps) {
  const { id, open, createdAt, guest } = message;
  const yours = message.role === "user" && guest === undefined;
  const typed = yours && message.parts.every((part) => part.kind === "text" || part.kind === "quote");
  const byHand = yours && !typed;
  const home = useMemo(() => ({ id, open, createdAt }), [id, open, createdAt]);
  return (
    <article
      className={`message ${typed ? "message-user" : "message-agent"}`}
      aria-label={yours ? "You" : (guest ?? "Agent")}
      aria-busy={message.open}
      data-latest={latest && !typed}
    >
      {byHand && <p className="message-caption">You ran a tool by hand</p>}
      {guest !== undefined && <GuestCaption name={guest} />}
      {typed ? (
        <UserText text={textOf(message)} quotes={quotesOf(message)} />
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
      {message.ending && <EndingNote threadId={threadId} message={message} ending={message.ending} prompt={prompt} />}
      <div className="message-footer">
        {message.open ? <Activity message={message} /> : <Actions message={message} />}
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

function Actions({ message }: { message: Message }): ReactNode {
  const usage = message.ending?.usage;
  const hasText = message.parts.some((part) => ["text", "rich", "quote"].includes(part.kind));
  const time = new Date(message.createdAt);
  return (
    <div className="message-actions">
      {hasText && (
        <CopyButton label={message.role === "user" ? "Copy text" : "Copy answer"} getText={() => copyOf(message)} />
      )}
      <time dateTime={time.toISOString()} title={formatMoment(message.createdAt)}>
        {time.toLocaleTimeString(undefined, { timeStyle: "short" })}
      </time>
      {usage && usage.inputTokens + usage.outputTokens > 0 && <UsageNote usage={usage} />}
    </div>
  );
}

function UsageNote({ usage }: { usage: Usage }): ReactNode {
  const exact = [
    `${formatCount(usage.inputTokens)} input tokens`,
    `${formatCount(usage.cacheReadTokens)} of them read from the cache, ${formatCount(usage.cacheWriteTokens)} written to it`,
    `${formatCount(usage.outputTokens)} output tokens`,
  ];
  return (
    <span className="usage" title={exact.join("\n")}>
      {formatCompact(usage.inputTokens)} tokens in
      {usage.cacheReadTokens > 0 && ` (${formatCompact(usage.cacheReadTokens)} cached)`},{" "}
      {formatCompact(usage.outputTokens)} out
    </span>
  );
}
