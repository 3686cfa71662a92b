import type { PushTarget } from "@sidelight/client";
import { fromBase64Url } from "../base64url";

/** With no way to its push service, Chrome neither resolves nor rejects. */
const PATIENCE_MS = 8_000;

/** The current subscription if it was made with this key, or else a new one. Rejects with the reason. */
export function subscribe(manager: PushManager, vapidKey: string): Promise<PushTarget> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => reject(new Error("The browser's push service did not answer.")), PATIENCE_MS);
    void subscription(manager, vapidKey)
      .then(resolve, (error: unknown) => {
        const said = error instanceof Error ? error.message : String(error);
        reject(new Error(`The browser could not subscribe to its push service (${said}).`));
      })
      .finally(() => clearTimeout(timer));
  });
}

export async function unsubscribe(manager: PushManager): Promise<void> {
  await (await manager.getSubscription())?.unsubscribe();
}

async function subscription(manager: PushManager, vapidKey: string): Promise<PushTarget> {
  const applicationServerKey = fromBase64Url(vapidKey);
  const current = await manager.getSubscription();
  const currentKey = current?.options.applicationServerKey;
  const fits = currentKey && new Uint8Array(currentKey).join() === applicationServerKey.join();
  if (current && !fits) await current.unsubscribe();
  const made = current && fits ? current : await manager.subscribe({ userVisibleOnly: false, applicationServerKey });
  const { endpoint, keys: { p256dh, auth } = {} } = made.toJSON();
  if (!endpoint || !p256dh || !auth) throw new Error("it gave no keys");
  return { endpoint, p256dh, auth };
}
