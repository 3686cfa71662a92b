import { type CSSProperties, type KeyboardEvent, type PointerEvent, type ReactNode, useRef, useState } from "react";
import { useStore } from "../ui/useStore";
import { chatShare, DEFAULT_SHARE, resizeChat } from "./chatLayout";

// The same width as in the stylesheet.
const NARROWEST_PX = 320;
const STEP = 0.02;

interface SplitProps {
  app: ReactNode;
  chat: ReactNode;
  chatOpen: boolean;
}

/** The app and its chat. Only CSS places them, so neither is ever mounted again, and a drag renders neither. */
export function Split({ app, chat, chatOpen }: SplitProps): ReactNode {
  const share = useStore(chatShare);
  const page = useRef<HTMLDivElement>(null);
  const [dragging, setDragging] = useState(false);

  function fitted(wanted: number): number {
    const least = Math.min(0.5, NARROWEST_PX / (page.current?.clientWidth ?? 1));
    return Math.min(1 - least, Math.max(least, wanted));
  }

  function startDrag(event: PointerEvent): void {
    if (event.button !== 0) return;
    event.currentTarget.setPointerCapture(event.pointerId);
    setDragging(true);
  }

  function drag(event: PointerEvent): void {
    const box = page.current?.getBoundingClientRect();
    if (box && event.currentTarget.hasPointerCapture(event.pointerId))
      resizeChat(fitted((box.right - event.clientX) / box.width));
  }

  function onKeyDown(event: KeyboardEvent): void {
    const now = fitted(share);
    const wanted = { ArrowLeft: now + STEP, ArrowRight: now - STEP, Home: 1, End: 0, Enter: DEFAULT_SHARE }[event.key];
    if (wanted === undefined || event.altKey || event.metaKey) return;
    event.preventDefault();
    resizeChat(fitted(wanted));
  }

  return (
    <div
      className="mini-page"
      ref={page}
      data-chat={chatOpen ? "open" : "shut"}
      data-dragging={dragging}
      style={{ "--chat-share": share } as CSSProperties}
    >
      {app}
      <div
        className="mini-divider"
        role="separator"
        tabIndex={0}
        aria-label="Width of the app"
        aria-orientation="vertical"
        aria-valuenow={Math.round((1 - share) * 100)}
        onPointerDown={startDrag}
        onPointerMove={drag}
        onLostPointerCapture={() => setDragging(false)}
        onDoubleClick={() => resizeChat(DEFAULT_SHARE)}
        onKeyDown={onKeyDown}
      />
      {chat}
    </div>
  );
}
