import type { CallState, ToolPart } from "@sidelight/client";
import { Ban, CircleAlert, CircleHelp, CircleSlash, Hand, type LucideIcon, Wrench } from "lucide-react";

/** A state without an icon is still in progress. */
export const STATES: Record<CallState, { label: string; icon?: LucideIcon }> = {
  streaming: { label: "Writing" },
  pending: { label: "Starting" },
  waiting: { label: "Waiting for you", icon: Hand },
  running: { label: "Running" },
  done: { label: "Done", icon: Wrench },
  failed: { label: "Failed", icon: CircleAlert },
  denied: { label: "Denied", icon: Ban },
  cancelled: { label: "Not run", icon: CircleSlash },
  unknown: { label: "Outcome unknown", icon: CircleHelp },
};

/** A call stays `running` while one of its steps waits for the person. */
export function shownState({ state, steps }: ToolPart): CallState {
  return state === "running" && steps?.list.some((step) => step.state === "waiting") ? "waiting" : state;
}
