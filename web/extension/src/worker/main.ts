// Every listener is added in the worker's first turn, or its event could not start a stopped worker.
import { onDebuggingDismissed } from "../steps";
import type { Command } from "../view";
import { openFromNotification } from "./attention";
import { answer, isOwnPage } from "./commands";
import { Device } from "./Device";

/** The part of a service worker's scope that is used here. TypeScript cannot load its types beside the DOM's. */
declare const self: {
  registration: ServiceWorkerRegistration;
  addEventListener(
    type: "push" | "pushsubscriptionchange",
    listener: (event: { waitUntil(work: Promise<unknown>): void }) => void,
  ): void;
};

const starting = Device.start(self.registration.pushManager);

function wake(): void {
  void starting.then((device) => device.wake());
}

chrome.runtime.onStartup.addListener(wake);
chrome.runtime.onInstalled.addListener(wake);
chrome.alarms.onAlarm.addListener(wake);
self.addEventListener("push", (event) => event.waitUntil(starting.then((device) => device.wakeByPush())));
self.addEventListener("pushsubscriptionchange", (event) =>
  event.waitUntil(starting.then((device) => device.sleep.renew())),
);

chrome.runtime.onMessage.addListener((command: Command, sender, respond) => {
  if (!isOwnPage(sender)) return false;
  void answer(command, starting).then(respond);
  return true;
});

chrome.permissions.onRemoved.addListener(() => void starting.then((device) => device.grants.followChrome()));
chrome.notifications.onClicked.addListener((id) => void openFromNotification(id));
chrome.windows.onFocusChanged.addListener((id) => {
  if (id !== chrome.windows.WINDOW_ID_NONE) void starting.then((device) => device.noteFocus());
});
onDebuggingDismissed(() => void starting.then((device) => device.pause(true)));
