// How the extension shows itself while its pages are closed: the toolbar button and a notification.
import { statusOf } from "../status";
import type { View } from "../view";

const ACCENT = "#c2500f";
const GREY = "#57534e";

let shownBadge: string | undefined;
let notifiedOf: string | undefined;
let notifying: Promise<unknown> = Promise.resolve();

export function drawAttention(view: View): void {
  drawBadge(view);
  const origins = [...new Set(view.wanted.map(({ origin }) => origin))].join(", ");
  if (origins === notifiedOf) return;
  notifiedOf = origins;
  notifying = notifying.then(() => notify(origins)).catch(console.warn);
}

function drawBadge(view: View): void {
  const waiting = new Set(view.wanted.map(({ origin }) => origin)).size;
  const isBroken = view.link.state === "offline" || view.link.state === "revoked";
  const text = waiting ? String(waiting) : view.paused && view.link.state !== "unpaired" ? "off" : isBroken ? "!" : "";
  const title = `Sidelight: ${waiting ? "An agent asks for a site" : statusOf(view).title}`;
  if (text + title === shownBadge) return;
  shownBadge = text + title;
  void chrome.action.setBadgeText({ text });
  void chrome.action.setBadgeBackgroundColor({ color: waiting ? ACCENT : GREY });
  void chrome.action.setTitle({ title });
}

/** It holds no words of the agent's, which could pass for the extension's own. */
async function notify(origins: string): Promise<void> {
  for (const id of Object.keys(await chrome.notifications.getAll())) await chrome.notifications.clear(id);
  if (!origins) return;
  const window = await chrome.windows.getLastFocused({ windowTypes: ["normal"] }).catch(() => undefined);
  // The id names the window, because the click's gesture would not outlast looking one up.
  await chrome.notifications.create(String(window?.id ?? chrome.windows.WINDOW_ID_NONE), {
    type: "basic",
    iconUrl: "icons/128.png",
    title: "An agent asks for a site",
    message: `Grant or refuse access to ${origins}.`,
    requireInteraction: true,
  });
}

export async function openFromNotification(id: string): Promise<void> {
  const windowId = Number(id);
  try {
    await chrome.sidePanel.open({ windowId });
    await chrome.windows.update(windowId, { focused: true });
  } catch {
    await chrome.windows.create({ url: "panel.html", type: "popup", width: 400, height: 640 });
  }
}
