import { startSession } from "./session.ts";
import type { Options, Sidelight } from "./types.ts";

export type * from "./types.ts";

// On the global object, so that the script tag and a bundled copy share one handshake.
const SESSION = Symbol.for("sidelight");

/** Connects this page to the chat that frames it. Every later call returns the same connection. */
export function connect({ host }: Options): Sidelight {
  if (typeof document !== "object") return startSession(host);
  return ((globalThis as { [SESSION]?: Sidelight })[SESSION] ??= startSession(host));
}
