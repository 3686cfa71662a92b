import type { View } from "./view";

export interface Status {
  title: string;
  detail: string;
  tone: "neutral" | "success" | "warning" | "danger";
}

export function statusOf({ link, paused, chatUrl }: View): Status {
  const server = chatUrl ? new URL(chatUrl).host : "The server";
  if (link.state === "unpaired") {
    return { title: "Not paired", detail: "No agent can use this browser.", tone: "neutral" };
  }
  if (link.state === "revoked") {
    return { title: "Revoked", detail: `This browser was removed in the settings of ${server}.`, tone: "danger" };
  }
  const trouble = link.state === "offline" ? `${link.reason} It keeps trying ${server}.` : "";
  if (paused) return { title: "Paused", detail: `No agent can use this browser. ${trouble}`.trim(), tone: "warning" };
  switch (link.state) {
    case "offline":
      return { title: "Offline", detail: trouble, tone: "danger" };
    case "asleep":
      return { title: "Asleep", detail: `${server} wakes it when there is a task.`, tone: "neutral" };
    case "connected":
      return { title: "Connected", detail: server, tone: "success" };
    default:
      return { title: "Connecting", detail: server, tone: "neutral" };
  }
}
