import type { Inbox, PushNotice } from "../../client/src/generated/protocol";
import { homeUrl, isClientPage } from "./pages";

declare const self: ServiceWorkerGlobalScope;

const ANSWER_MS = 3_000;
const BADGE_MS = 5_000;
const UNREADABLE: PushNotice = { title: "Sidelight", body: "Something may be waiting.", path: "inbox", tag: "inbox" };

/** A browser ends the subscription of a worker that shows nothing for a push, so every push shows something. */
export function showNotice(data: PushMessageData | null): Promise<void> {
  const { title, body, path, tag } = readNotice(data);
  // Without `renotify`, one that takes another's place makes no sound.
  const options = { body, tag, renotify: tag !== "", data: path, icon: "icon-192.png", badge: "icon-badge.png" };
  return self.registration.showNotification(title, options);
}

function readNotice(data: PushMessageData | null): PushNotice {
  try {
    return { ...UNREADABLE, ...(data?.json() as Partial<PushNotice>) };
  } catch {
    return UNREADABLE;
  }
}

export async function updateBadge(): Promise<void> {
  if (!("setAppBadge" in navigator)) return;
  try {
    const response = await fetch("api/inbox", { signal: AbortSignal.timeout(BADGE_MS) });
    if (response.ok) await navigator.setAppBadge(((await response.json()) as Inbox).items.length);
  } catch {
    // A push also reaches a phone that cannot reach the server.
  }
}

/** An open window turns to the page without loading again, which keeps what is typed in it. */
export async function openPage(path: string): Promise<void> {
  const url = homeUrl() + path;
  const all = await self.clients.matchAll({ type: "window", includeUncontrolled: true });
  // The one that had the focus last comes first.
  const windows = all.filter((client) => client.frameType !== "nested" && isClientPage(client.url));
  const chosen = windows.find((client) => client.url === url) ?? windows[0];
  if (!chosen) return void (await self.clients.openWindow(url));
  await chosen.focus().catch(() => undefined);
  if (!(await turnsTo(chosen, path))) await chosen.navigate(url).catch(() => self.clients.openWindow(url));
}

/** False if the window does not answer, as the offline page does not. */
function turnsTo(client: WindowClient, path: string): Promise<boolean> {
  const { port1, port2 } = new MessageChannel();
  client.postMessage(path, [port2]);
  return new Promise((resolve) => {
    port1.onmessage = () => resolve(true);
    setTimeout(resolve, ANSWER_MS, false);
  });
}
