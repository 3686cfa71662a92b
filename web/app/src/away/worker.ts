/** Undefined in a plain tab: only notifications and the installed app need the service worker. */
export async function findWorker(): Promise<ServiceWorkerRegistration | undefined> {
  if (!("serviceWorker" in navigator)) return undefined;
  // It fails where storage is blocked, and under a sub-path it may give another site's.
  const found = await navigator.serviceWorker.getRegistration(document.baseURI).catch(() => undefined);
  return found?.scope === document.baseURI ? found : undefined;
}

export async function startWorker(): Promise<ServiceWorkerRegistration> {
  const registration = await navigator.serviceWorker.register(new URL("sw.js", document.baseURI));
  const starting = registration.installing ?? registration.waiting;
  if (registration.active || !starting) return registration;
  return new Promise((resolve, reject) => {
    starting.addEventListener("statechange", () => {
      if (registration.active) resolve(registration);
      else if (starting.state === "redundant") reject(new Error("The service worker did not start. Try again."));
    });
  });
}
