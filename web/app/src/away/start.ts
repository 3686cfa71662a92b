import { navigate } from "../router";
import { startup } from "../session/start";
import { inbox } from "./inbox";
import { runsInstalled } from "./install";
import { watchPresence } from "./presence";
import { fitScreen } from "./screen";
import { findWorker, startWorker } from "./worker";

export function startAway(): void {
  fitScreen();
  watchPresence();
  if (!("serviceWorker" in navigator)) return;
  // The worker names the page of a notification that was clicked.
  navigator.serviceWorker.onmessage = ({ data, ports }: MessageEvent<string>) => {
    ports[0]?.postMessage(true);
    navigate(data);
  };
  // If this fails, only the offline page is lost.
  const keepOfflinePage = (): void => void startWorker().catch(() => undefined);
  if (runsInstalled()) keepOfflinePage();
  addEventListener("appinstalled", keepOfflinePage);

  const stopWaiting = startup.subscribe(() => {
    if (startup.get().phase !== "ready") return;
    stopWaiting();
    inbox.subscribe(showBadge);
    // The next page load tries again.
    resumeNotifications().catch(() => undefined);
  });
}

function showBadge(): void {
  const count = inbox.get().value?.length;
  if (count !== undefined && "setAppBadge" in navigator) navigator.setAppBadge(count).catch(() => undefined);
}

async function resumeNotifications(): Promise<void> {
  if (await findWorker()) await (await import("./push")).resume();
}
