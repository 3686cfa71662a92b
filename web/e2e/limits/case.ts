import type { Limits } from "../../client/src/generated/protocol.ts";
import type { Peers } from "./peers.ts";
import type { Rig } from "./Rig.ts";

/** One way in which an input meets a limit. `most` is the limit as the server reports it. */
export interface Case {
  limit: keyof Limits;
  way: string;
  /** More tables for `sidelight.toml`. */
  config?: (peers: Peers) => string;
  /** The thread's agent or mini app. */
  thread?: { agent?: string; appId?: string };
  /** Throws unless the input works, whole. */
  under(rig: Rig, most: number): Promise<void>;
  /** Returns what the sender was told. */
  over(rig: Rig, most: number): Promise<string>;
  /** What that must hold, where it is not `limits.KEY`. */
  says?: RegExp;
  /** How long `over` may take, where it is many requests. */
  seconds?: number;
}

/** What a message that never ends is for cannot be known, so any bound will do, if it is stated. */
export const SOME_BOUND = /limits\.\w+|\d+ MiB/;

/** Room for the JSON around a value. */
export const ENVELOPE = 300;

export function keyOf(limit: string): string {
  return limit.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);
}

/** `assert.equal` would print megabytes. */
export function assertWhole(got: string | undefined, sent: string): void {
  if (got?.includes(sent)) return;
  throw new Error(`Sent ${sent.length} characters, and found ${got?.length ?? "none"}: ${got?.slice(0, 300)}`);
}
