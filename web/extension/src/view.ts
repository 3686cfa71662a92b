// What passes between the worker and the extension's own pages.
import type { BrowserCode, BrowserStep } from "@sidelight/client";

export type Link = { state: "connecting" | "connected" | "asleep" } | { state: "offline"; reason: string };

export interface WantedGrant {
  id: string;
  origin: string;
  /** A model wrote it. */
  summary: string;
}

export interface LoggedAction {
  at: number;
  step: BrowserStep["type"] | "unknown";
  site?: string;
  outcome: "done" | "needsGrant" | "cancelled" | BrowserCode;
}

/** The worker keeps it in `chrome.storage.session`, so that an open page does not hold the worker awake. */
export interface View {
  link: Link | { state: "unpaired" | "revoked" };
  /** The server that it is paired with, or was last. */
  chatUrl?: string;
  name: string;
  paused: boolean;
  sleeps: boolean;
  subscribing: boolean;
  pushProblem?: string;
  wanted: WantedGrant[];
  grants: string[];
  /** The newest first. */
  log: LoggedAction[];
}

export const VIEW_KEY = "view";

export type Command =
  | { type: "wake" }
  | { type: "pair"; code: string }
  | { type: "unpair" }
  | { type: "rename"; name: string }
  | { type: "pause"; on: boolean }
  | { type: "sleep"; on: boolean }
  | { type: "grant"; site: string }
  | { type: "refuse"; origin: string }
  | { type: "removeGrant"; origin: string }
  | { type: "clearLog" };

export interface Answer {
  /** A sentence for the person. */
  problem?: string;
}
