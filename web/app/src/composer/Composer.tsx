import type { AgentInfo, Quote } from "@sidelight/client";
import { ArrowUp, Square } from "lucide-react";
import { type KeyboardEvent, memo, useEffect, useId, useLayoutEffect, useRef, useState } from "react";
import { AgentPicker } from "../agents/AgentPicker";
import { AttachButton } from "../attachments/AttachButton";
import { DraftFiles } from "../attachments/DraftFiles";
import { trayOf } from "../attachments/tray";
import { carryOut } from "../commands/carryOut";
import { CommandLine, CommandMenu } from "../commands/CommandMenu";
import { useCommandMenu } from "../commands/useCommandMenu";
import { formatCount } from "../format";
import { editLastMessage } from "../messages/edits";
import { Quotes } from "../pointing/Quotes";
import { useSession } from "../session/session";
import { IconButton } from "../ui/IconButton";
import { isComposing } from "../ui/keys";
import { Notice } from "../ui/Notice";
import { useStore } from "../ui/useStore";
import { VoiceButtons } from "../voice/VoiceButtons";
import { draftOf, focusComposer, focusRequests, NEW_THREAD, setDraftText } from "./draft";
import { excessOver } from "./length";
import { sendDraft } from "./sendDraft";
import { ToolButtons } from "./ToolButtons";

const touchScreen = matchMedia("(pointer: coarse)");

interface ComposerProps {
  threadId: string | undefined;
  /** Undefined if there is none to send to. */
  agent: AgentInfo | undefined;
  /** A turn is under way. */
  busy: boolean;
  onPickAgent: (agentId: string) => void;
  onStop: () => void;
}

/** The only reader of the draft, so typing renders nothing else. */
export const Composer = memo(function Composer({ threadId, agent, busy, onPickAgent, onStop }: ComposerProps) {
  const draft = draftOf(threadId ?? NEW_THREAD);
  const { text, quotes = [], problem, waiting } = useStore(draft);
  const files = useStore(trayOf(threadId ?? NEW_THREAD));
  const focusRequest = useStore(focusRequests);
  const limit = useSession().limits.messageChars;
  const box = useRef<HTMLTextAreaElement>(null);
  const problemId = useId();
  const hintId = useId();
  const [focused, setFocused] = useState(false);
  const menu = useCommandMenu({ threadId, agent, text, focused });
  const { named } = menu;
  const hinted = menu.shown ? undefined : named?.command;
  const excess = excessOver(limit, text);
  const hasContent = text.trim() !== "" || quotes.length > 0 || files.length > 0;
  const needsAgent = !named || named.command.source === "agent";
  const sendable = (agent !== undefined || !needsAgent) && hasContent && excess === 0;
  const invitation = quotes.length > 0 ? "Ask about what you picked" : "Ask anything, or type / for commands";
  const placeholder = busy ? "Queue a follow-up" : invitation;
  const describedBy = [(excess > 0 || problem) && problemId, hinted && hintId].filter(Boolean).join(" ");

  useEffect(() => {
    // On a touch screen the focus raises a keyboard over half of the thread.
    if (!touchScreen.matches) box.current?.focus();
  }, [threadId, focusRequest]);

  useLayoutEffect(() => {
    if (box.current && !CSS.supports("field-sizing", "content")) fitToContent(box.current);
  }, [text]);

  function submit(): void {
    if (!sendable) return;
    box.current?.focus();
    if (named) return void carryOut(named.command, named.args, threadId);
    void sendDraft(threadId ?? NEW_THREAD);
  }

  function removeQuotes(removed: Quote[]): void {
    draft.set({ text, quotes: quotes.filter((quote) => !removed.includes(quote)) });
    focusComposer();
  }

  function onKeyDown(event: KeyboardEvent): void {
    menu.onKeyDown(event);
    // The focus may be in the menu, which is about to close.
    if (event.defaultPrevented) return box.current?.focus();
    if (event.target instanceof HTMLButtonElement) return;
    if (threadId && text === "" && !hasContent && isPlainUp(event) && editLastMessage(threadId)) event.preventDefault();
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
      {waiting && <Notice>This goes as soon as its files are uploaded.</Notice>}
      <div className="composer">
        <DraftFiles threadId={threadId ?? NEW_THREAD} files={files} />
        <Quotes quotes={quotes} onRemove={removeQuotes} />
        <div
          onFocus={() => setFocused(true)}
          onBlur={(event) => setFocused(event.currentTarget.contains(event.relatedTarget))}
          onKeyDown={onKeyDown}
        >
          {menu.shown && <CommandMenu menu={menu} agentName={agent?.name} onRetry={() => box.current?.focus()} />}
          <textarea
            ref={box}
            aria-label="Message"
            aria-invalid={excess > 0}
            aria-describedby={describedBy || undefined}
            aria-autocomplete="list"
            aria-controls={menu.listbox.active && menu.listbox.id}
            aria-activedescendant={menu.listbox.activeId}
            placeholder={placeholder}
            enterKeyHint="send"
            dir="auto"
            rows={1}
            value={text}
            onChange={(event) => setDraftText(threadId ?? NEW_THREAD, event.target.value)}
          />
        </div>
        {hinted && (
          <p id={hintId} className="command-hint">
            <CommandLine command={hinted} />
          </p>
        )}
        <div className="composer-bar">
          <AttachButton threadId={threadId ?? NEW_THREAD} />
          <AgentPicker agentId={agent?.id} onPick={onPickAgent} />
          <ToolButtons threadId={threadId} />
          <span className="composer-gap" />
          <VoiceButtons threadId={threadId} canTalk={agent !== undefined} />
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
          {(hasContent || !busy) && (
            <IconButton className="composer-send" label="Send" icon={ArrowUp} disabled={!sendable} onClick={submit} />
          )}
        </div>
      </div>
    </>
  );
});

function isPlainUp({ key, altKey, ctrlKey, metaKey, shiftKey, nativeEvent }: KeyboardEvent): boolean {
  return key === "ArrowUp" && !(altKey || ctrlKey || metaKey || shiftKey || isComposing(nativeEvent));
}

function fitToContent(box: HTMLTextAreaElement): void {
  box.style.height = "auto";
  box.style.height = `${box.scrollHeight}px`;
}
