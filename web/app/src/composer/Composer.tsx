import { ArrowUp, Square } from "lucide-react";
import { type KeyboardEvent, memo, useEffect, useId, useLayoutEffect, useRef } from "react";
import { AgentPicker } from "../agents/AgentPicker";
import { formatCount } from "../format";
import { useSession } from "../session/session";
import { IconButton } from "../ui/IconButton";
import { isComposing } from "../ui/keys";
import { Notice } from "../ui/Notice";
import { useStore } from "../ui/useStore";
import { draftOf, focusRequests, NEW_THREAD } from "./draft";
import { excessOver } from "./length";
import { send } from "./outbox";
import { ToolButtons } from "./ToolButtons";

const touchScreen = matchMedia("(pointer: coarse)");

interface ComposerProps {
  threadId: string | undefined;
  agentId: string | undefined;
  canSend: boolean;
  /** A turn is under way. */
  busy: boolean;
  onPickAgent: (agentId: string) => void;
  onStop: () => void;
}

/** The only reader of the draft, so typing renders nothing else. */
export const Composer = memo(function Composer({
  threadId,
  agentId,
  canSend,
  busy,
  onPickAgent,
  onStop,
}: ComposerProps) {
  const draft = draftOf(threadId ?? NEW_THREAD);
  const { text, problem } = useStore(draft);
  const focusRequest = useStore(focusRequests);
  const limit = useSession().limits.messageChars;
  const box = useRef<HTMLTextAreaElement>(null);
  const problemId = useId();
  const excess = excessOver(limit, text);
  const hasText = text.trim() !== "";
  const sendable = canSend && hasText && excess === 0;

  useEffect(() => {
    // On a touch screen the focus raises a keyboard over half of the thread.
    if (!touchScreen.matches) box.current?.focus();
  }, [threadId, focusRequest]);

  useLayoutEffect(() => {
    if (box.current && !CSS.supports("field-sizing", "content")) fitToContent(box.current);
  }, [text]);

  function submit(): void {
    if (!sendable) return;
    draft.set({ text: "" });
    send(threadId ?? NEW_THREAD, text);
    box.current?.focus();
  }

  function submitOnEnter(event: KeyboardEvent): void {
    if (event.key !== "Enter" || event.shiftKey || isComposing(event.nativeEvent)) return;
    event.preventDefault();
    submit();
  }

  return (
    <>
      {(excess > 0 || problem) && (
        <div id={problemId}>
          <Notice tone="danger">
            {excess > 0
              ? `The limit is ${formatCount(limit)} characters. Remove ${formatCount(excess)} to send this.`
              : `Not sent. ${problem}`}
          </Notice>
        </div>
      )}
      <div className="composer">
        <textarea
          ref={box}
          aria-label="Message"
          aria-invalid={excess > 0}
          aria-describedby={excess > 0 || problem ? problemId : undefined}
          placeholder={busy ? "Queue a follow-up" : "Ask anything"}
          enterKeyHint="send"
          dir="auto"
          rows={1}
          value={text}
          onChange={(event) => draft.set({ text: event.target.value })}
          onKeyDown={submitOnEnter}
        />
        <div className="composer-bar">
          <AgentPicker agentId={agentId} onPick={onPickAgent} />
          <ToolButtons threadId={threadId} />
          <span className="composer-gap" />
          {busy && (
            <IconButton
              className="composer-stop"
              label="Stop"
              icon={Square}
              onClick={() => {
                onStop();
                box.current?.focus();
              }}
            />
          )}
          {(hasText || !busy) && (
            <IconButton className="composer-send" label="Send" icon={ArrowUp} disabled={!sendable} onClick={submit} />
          )}
        </div>
      </div>
    </>
  );
});

function fitToContent(box: HTMLTextAreaElement): void {
  box.style.height = "auto";
  box.style.height = `${box.scrollHeight}px`;
}
