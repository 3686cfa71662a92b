import type { ToolPart } from "@sidelight/client";

export function isUnderWay({ state }: ToolPart): boolean {
  return state === "streaming" || state === "pending" || state === "waiting" || state === "running";
}
