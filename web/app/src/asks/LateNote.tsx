import { Store } from "@sidelight/client";
import type { ReactNode } from "react";
import { Notice } from "../ui/Notice";
import { useStore } from "../ui/useStore";

const VISIBLE_MS = 8_000;

const shown = new Store(false);
let timer: ReturnType<typeof setTimeout> | undefined;

export function noteLateAnswer(): void {
  shown.set(true);
  clearTimeout(timer);
  timer = setTimeout(() => shown.set(false), VISIBLE_MS);
}

/** Not a toast, which tells of a failure: losing to another tab is none. */
export function LateNote(): ReactNode {
  return (
    useStore(shown) && <Notice>That had already been settled, perhaps in another tab. Your answer was not used.</Notice>
  );
}
