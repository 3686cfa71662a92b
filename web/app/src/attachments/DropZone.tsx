import { FileUp } from "lucide-react";
import { memo, useEffect, useRef, useState } from "react";
import { attach } from "./attach";
import { droppedFiles, pastedFiles } from "./transfers";

/** Takes the files that are dropped on the chat around it, or pasted while no other field or dialog has the focus. */
export const DropZone = memo(function DropZone({ threadId }: { threadId: string }) {
  const overlay = useRef<HTMLDivElement>(null);
  const [over, setOver] = useState(false);

  useEffect(() => {
    const chat = overlay.current?.closest(".chat");
    const inChat = (target: EventTarget | null): boolean => target instanceof Node && Boolean(chat?.contains(target));

    function onDrag(event: DragEvent): void {
      const data = event.dataTransfer;
      if (event.defaultPrevented || !data?.types.includes("Files")) return;
      // Also beside the chat, where the browser would leave the page for the file.
      event.preventDefault();
      const isHere = inChat(event.target);
      data.dropEffect = isHere ? "copy" : "none";
      setOver(isHere && event.type !== "drop");
      if (!isHere || event.type !== "drop") return;
      const { files, folders } = droppedFiles(data);
      attach(threadId, files, folders);
    }

    function onPaste(event: ClipboardEvent): void {
      const { target, clipboardData } = event;
      const isElsewhere = target instanceof Element && target.closest("input, textarea, [role=dialog]");
      if (!clipboardData || chat?.closest("[inert]") || (isElsewhere && !target.closest(".composer"))) return;
      const files = pastedFiles(clipboardData);
      if (files.length === 0) return;
      event.preventDefault();
      attach(threadId, files);
    }

    const listening = new AbortController();
    const { signal } = listening;
    for (const type of ["dragenter", "dragover", "drop"] as const) addEventListener(type, onDrag, { signal });
    addEventListener("paste", onPaste, { signal });
    // No drag is under way while the pointer reports.
    addEventListener("pointermove", () => setOver(false), { signal });
    return () => listening.abort();
  }, [threadId]);

  return (
    <div ref={overlay} className="drop-zone" hidden={!over} onDragLeave={() => setOver(false)}>
      <FileUp size={28} aria-hidden />
      <strong>Drop to attach</strong>
      <small>Images, PDFs and text files</small>
    </div>
  );
});
