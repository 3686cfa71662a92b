import type { Message, Thread } from "@sidelight/client";
import { X } from "lucide-react";
import {
  type ClipboardEvent,
  type KeyboardEvent,
  type ReactNode,
  useEffect,
  useId,
  useLayoutEffect,
  useMemo,
  useRef,
} from "react";
import { attach } from "../attachments/attach";
import { AttachButton } from "../attachments/AttachButton";
import { DraftFiles } from "../attachments/DraftFiles";
import { FileFace } from "../attachments/FileFace";
import { pastedFiles } from "../attachments/transfers";
import { excessOver } from "../composer/length";
import { formatCount, formatCounted } from "../format";
import QuoteChips from "../pointing/QuoteChips";
import { useSession } from "../session/session";
import { useLoadedThread } from "../thread/useThread";
import { Button } from "../ui/Button";
import { IconButton } from "../ui/IconButton";
import { isComposing } from "../ui/keys";
import { Notice } from "../ui/Notice";
import { useStore } from "../ui/useStore";
import "./editor.css";
import { wantedEdit } from "./edits";
import { filesOf, quotesOf } from "./text";
import { useEdit } from "./useEdit";

export default function MessageEditor({ threadId, message }: { threadId: string; message: Message }): ReactNode {
  const { edit, added, place, cancel, change, send, busy, problem } = useEdit(threadId, message);
  const thread = useLoadedThread(threadId, (loaded) => loaded);
  const wanted = useStore(wantedEdit);
  const limit = useSession().limits.messageChars;
  const box = useRef<HTMLTextAreaElement>(null);
  const noteId = useId();
  const allQuotes = useMemo(() => quotesOf(message), [message]);
  const quotes = allQuotes.filter((_, index) => !edit.droppedQuotes.includes(index));
  const files = filesOf(message).filter(({ id }) => !edit.droppedFiles.includes(id));
  const excess = excessOver(limit, edit.text);
  const working = thread !== undefined && (thread.queued.length > 0 || thread.messages.some(({ open }) => open));
  const hasContent = edit.text.trim() !== "" || quotes.length + files.length + added.length > 0;
  const sendable = !working && excess === 0 && hasContent && added.every(({ attachment }) => attachment);
  const addedBefore = useRef(added.length);

  useEffect(() => {
    if (wanted?.messageId !== message.id || !box.current) return;
    box.current.focus({ preventScroll: true });
    box.current.setSelectionRange(box.current.value.length, box.current.value.length);
    box.current.parentElement?.scrollIntoView({ block: "nearest" });
  }, [wanted, message.id]);

  useEffect(() => {
    if (addedBefore.current !== added.length) box.current?.focus();
    addedBefore.current = added.length;
  }, [added.length]);

  useLayoutEffect(() => {
    if (!box.current || CSS.supports("field-sizing", "content")) return;
    box.current.style.height = "auto";
    box.current.style.height = `${box.current.scrollHeight}px`;
  }, [edit.text]);

  function drop(dropped: Parameters<typeof change>[0]): void {
    change(dropped);
    box.current?.focus();
  }

  function onPaste(event: ClipboardEvent): void {
    const pasted = pastedFiles(event.clipboardData);
    if (pasted.length === 0) return;
    event.preventDefault();
    attach(place, pasted);
  }

  function onKeyDown(event: KeyboardEvent): void {
    if (event.defaultPrevented || isComposing(event.nativeEvent)) return;
    if (event.key === "Escape") {
      event.preventDefault();
      if (!busy) cancel();
    } else if (event.key === "Enter" && !event.shiftKey && event.target === box.current) {
      event.preventDefault();
      if (sendable) send();
    }
  }

  return (
    <>
      <div className="message-editor" role="group" aria-label="Editing" onKeyDown={onKeyDown}>
        {quotes.length > 0 && (
          <QuoteChips
            quotes={quotes}
            onRemove={(removed) =>
              drop({ droppedQuotes: [...edit.droppedQuotes, ...removed.map((quote) => allQuotes.indexOf(quote))] })
            }
          />
        )}
        {files.length + added.length > 0 && (
          <div className="draft-files editor-files">
            {files.length > 0 && (
              <ul aria-label="Files">
                {files.map((file) => (
                  <li key={file.id} className="file-card">
                    <span className="file-face">
                      <FileFace threadId={threadId} file={file} />
                    </span>
                    <IconButton
                      label={`Remove ${file.name}`}
                      icon={X}
                      onClick={() => drop({ droppedFiles: [...edit.droppedFiles, file.id] })}
                    />
                  </li>
                ))}
              </ul>
            )}
            <DraftFiles threadId={place} files={added} />
          </div>
        )}
        <textarea
          onPaste={onPaste}
          ref={box}
          aria-label="Edited text"
          aria-describedby={noteId}
          aria-invalid={excess > 0}
          enterKeyHint="send"
          dir="auto"
          rows={1}
          readOnly={busy}
          value={edit.text}
          onChange={(event) => change({ text: event.target.value })}
        />
        <div className="editor-bar">
          <AttachButton threadId={place} />
          <p id={noteId}>
            {working ? "You can send this once the agent has finished, or you stop it." : consequence(thread, message)}
          </p>
          <Button size="sm" disabled={busy} onClick={cancel}>
            Cancel
          </Button>
          <Button size="sm" variant="primary" busy={busy} disabled={!sendable} onClick={send}>
            Send again
          </Button>
        </div>
      </div>
      {(excess > 0 || problem) && (
        <Notice tone="danger">
          {excess > 0
            ? `The limit is ${formatCount(limit)} characters. Remove ${formatCount(excess)} to send this.`
            : `Not sent. ${problem}`}
        </Notice>
      )}
    </>
  );
}

function consequence(thread: Thread | undefined, message: Message): string {
  const index = thread?.messages.findLastIndex(({ id }) => id === message.id) ?? -1;
  const later = index < 0 ? undefined : thread?.messages.slice(index + 1);
  if (later?.length === 0) return "";
  if (later?.length === 1 && later[0]?.ending) return "This replaces the answer, which you can still read.";
  const count = later ? `the ${formatCounted(later.length, "later message")}` : "all later messages";
  return `This replaces ${count}, which you can still read.`;
}
