import type { Attachment, Message } from "@sidelight/client";
import { CornerDownRight, X } from "lucide-react";
import { memo } from "react";
import { api } from "../api";
import { attach } from "../attachments/attach";
import { fetchSent } from "../attachments/takeBack";
import { quotesOf, textOf } from "../messages/text";
import { IconButton } from "../ui/IconButton";
import { toastOnFailure } from "../ui/toast";
import { draftMessage, draftQuotes } from "./draft";

const PREVIEW_CHARS = 200;

export const Queue = memo(function Queue({ threadId, messages }: { threadId: string; messages: Message[] }) {
  async function withdraw(message: Message): Promise<void> {
    const files = await fetchSent(threadId, filesIn(message));
    await api.withdraw(threadId, message.id);
    attach(threadId, files);
    draftMessage(threadId, textOf(message));
    draftQuotes(threadId, quotesOf(message));
  }

  return (
    <ul className="queue" aria-label="Queued">
      {messages.map((message) => (
        <li key={message.id}>
          <CornerDownRight size={14} aria-hidden />
          <span className="truncate">{preview(message)}</span>
          <small>Queued</small>
          <IconButton label="Withdraw" icon={X} onClick={() => toastOnFailure(withdraw(message))} />
        </li>
      ))}
    </ul>
  );
});

function filesIn(message: Message): Attachment[] {
  return message.parts.filter((part) => part.kind === "file");
}

function preview(message: Message): string {
  const tool = message.parts.find((part) => part.kind === "tool");
  if (tool) return `Run ${tool.name}`;
  const labels = quotesOf(message).map(({ label }) => `“${label}”`);
  return [textOf(message), ...labels, ...filesIn(message).map(({ name }) => name)]
    .filter(Boolean)
    .join(" · ")
    .slice(0, PREVIEW_CHARS);
}
