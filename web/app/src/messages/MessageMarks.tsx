import type { Message } from "@sidelight/client";
import { History, Mic } from "lucide-react";
import { createContext, type ReactNode, use } from "react";

/** Shows the earlier version that begins with this message. */
export const OpenVersion = createContext<(messageId: string) => void>(() => undefined);

/** What a message always shows under it, while its actions wait for the pointer. */
export function MessageMarks({ message: { spoken, replaces } }: { message: Message }): ReactNode {
  const openVersion = use(OpenVersion);
  return (
    <>
      {spoken && (
        <span className="message-mark">
          <Mic size={14} aria-hidden />
          Spoken
        </span>
      )}
      {replaces !== undefined && (
        <button type="button" className="message-mark" aria-haspopup="dialog" onClick={() => openVersion(replaces)}>
          <History size={14} aria-hidden />
          Earlier version
        </button>
      )}
    </>
  );
}
