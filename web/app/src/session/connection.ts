import { Connection, type Event } from "@sidelight/client";
import { forgetProblems } from "../composer/draft";
import { forgetDraft, forgetOrphanedDrafts } from "../composer/forget";
import { surfaces } from "../views/surfaces";
import { loadSession } from "./session";

const ACTIVE_INTERVAL_MS = 2_000;

export const connection = new Connection({
  baseUrl: document.baseURI,
  capabilities: ["surfaces", "dialogs"],
  // A 401 leads to the sign-in page. Any other failure is already shown as "reconnecting".
  onRefused: () => void loadSession().catch(() => undefined),
});

let reportedActiveAt = -Infinity;

export function reportActive(): void {
  reportedActiveAt = performance.now();
  connection.send({ type: "active" });
}

function reportActiveSparingly(): void {
  if (performance.now() - reportedActiveAt >= ACTIVE_INTERVAL_MS) reportActive();
}

function bringsView(event: Event): boolean {
  if (event.type === "part.set") return event.part.kind === "tool" && event.part.view !== undefined;
  return event.type === "snapshot";
}

/** The server's requests that are still being answered. */
const answering = new Map<string, AbortController>();

connection.onFrame((frame) => {
  if (frame.type === "welcome" && document.hasFocus()) reportActive();
  if (frame.type === "welcome") forgetProblems();
  if (frame.type === "welcome") void forgetOrphanedDrafts();
  if (frame.type === "threadDeleted") forgetDraft(frame.threadId);
  if (frame.type === "event" && bringsView(frame.event)) surfaces.expectDrawing();
  if (frame.type === "request") {
    const work = new AbortController();
    answering.set(frame.requestId, work);
    void surfaces.answer(frame.threadId, frame.request, work.signal).then((reply) => {
      answering.delete(frame.requestId);
      connection.send({ type: "reply", requestId: frame.requestId, reply });
    });
  }
  if (frame.type === "requestCancelled") answering.get(frame.requestId)?.abort();
  if (frame.type === "welcome") for (const work of answering.values()) work.abort();
});

surfaces.onUsed(reportActiveSparingly);
addEventListener("focus", reportActive);
addEventListener("pointerdown", reportActiveSparingly, { capture: true });
addEventListener("keydown", reportActiveSparingly, { capture: true });

addEventListener("online", () => connection.check());
addEventListener("offline", () => connection.check());
document.addEventListener("visibilitychange", () => document.hidden || connection.check());
