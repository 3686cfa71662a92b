import type { Thread } from "@sidelight/client";
import { MessageSquare, Mic } from "lucide-react";
import type { ReactNode } from "react";
import { Spinner } from "../ui/Spinner";
import { useMicrophoneIsOn } from "../voice/activeVoice";

export const CHAT_BUTTON_ID = "open-chat";

/** Stands for the chat while it is shut. */
export function ChatButton({ thread, onClick }: { thread: Thread | undefined; onClick: () => void }): ReactNode {
  const waiting = thread !== undefined && thread.asks.length > 0;
  const listening = useMicrophoneIsOn();
  return (
    <>
      <button type="button" id={CHAT_BUTTON_ID} className="mini-chat-button" onClick={onClick}>
        {thread?.status === "running" && !waiting ? <Spinner /> : <MessageSquare size={16} aria-hidden />}
        Chat
        {listening && <Mic size={16} role="img" aria-label="Voice is on" />}
        {waiting && <span className="needs-you">Needs you</span>}
      </button>
      <p className="visually-hidden" role="status">
        {waiting && "A question is waiting in the chat."}
      </p>
    </>
  );
}
