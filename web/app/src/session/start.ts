import { Store } from "@sidelight/client";
import { loadAgents } from "../agents/agents";
import { describeError, signedOut } from "../api";
import { connection } from "./connection";
import { loadSession } from "./session";

const RETRY_MS = 3_000;

export type Startup = { phase: "loading" | "ready" } | { phase: "failed"; problem: string };

export const startup = new Store<Startup>({ phase: "loading" });

let retry: ReturnType<typeof setTimeout> | undefined;

/** Loads what every page needs and opens the socket. It keeps trying until it succeeds or is signed out. */
export async function start(): Promise<void> {
  clearTimeout(retry);
  try {
    await loadEssentials();
    startup.set({ phase: "ready" });
    signedOut.set(false);
    connection.start();
  } catch (error) {
    if (signedOut.get()) return;
    startup.set({ phase: "failed", problem: describeError(error) });
    retry = setTimeout(() => void start(), RETRY_MS);
  }
}

function loadEssentials(): Promise<unknown> {
  return Promise.all([loadSession(), loadAgents()]);
}

signedOut.subscribe(() => signedOut.get() && connection.stop());

connection.onFrame((frame) => {
  // If this fails the socket is failing too, and the next welcome tries again.
  if (frame.type === "welcome" || frame.type === "refresh") loadEssentials().catch(() => undefined);
});
