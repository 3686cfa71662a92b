import { nextFrame } from "@sidelight/client";
import { useEffect, useState } from "react";

const CHARS_PER_FRAME = 600;
/** A very large backlog goes in larger steps, or it would take many seconds. */
const SHARE_PER_FRAME = 1 / 60;

/** As much of a streaming text as is to be drawn in this frame. A burst of it, drawn at once, would hold up the page. */
export function useRationed(text: string, streaming: boolean): string {
  const [drawn, setDrawn] = useState(streaming ? text.length : Infinity);
  const ration = Math.max(CHARS_PER_FRAME, Math.floor((text.length - drawn) * SHARE_PER_FRAME));
  const end = Math.min(text.length, drawn + ration);
  useEffect(() => {
    if (end > drawn) nextFrame(() => setDrawn((before) => Math.max(before, end)));
  }, [end, drawn]);
  return text.slice(0, end);
}
