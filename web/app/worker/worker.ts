// The service worker. It stores nothing, so it can serve neither an old client nor an old answer.
import { openPage, showNotice, updateBadge } from "./notices";
import offlinePage from "./offline.html?raw";
import { isClientPage } from "./pages";

declare const self: ServiceWorkerGlobalScope;

interface InstallEvent extends ExtendableEvent {
  addRoutes?: (rule: { condition: object; source: "network" }) => Promise<void>;
}

self.addEventListener("install", (event: InstallEvent) => {
  // Where the browser can, frames, scripts and API calls do not even wake this worker.
  const bypass = event.addRoutes?.({ condition: { not: { requestDestination: "document" } }, source: "network" });
  event.waitUntil(Promise.allSettled([bypass, self.skipWaiting()]));
});

self.addEventListener("activate", (event) => event.waitUntil(self.clients.claim()));

self.addEventListener("fetch", (event) => {
  const { request } = event;
  if (request.method !== "GET" || request.destination !== "document" || !isClientPage(request.url)) return;
  const headers = { "content-type": "text/html; charset=utf-8", "cache-control": "no-store" };
  event.respondWith(fetch(request).catch(() => new Response(offlinePage, { status: 503, headers })));
});

self.addEventListener("push", (event) => event.waitUntil(showNotice(event.data).then(updateBadge)));

self.addEventListener("notificationclick", (event) => {
  event.notification.close();
  event.waitUntil(openPage(String(event.notification.data)));
});
