import { ApiError, SourceList, Store } from "@sidelight/client";
import { api } from "../api";
import { connection } from "../session/connection";
import { recall, remember } from "../storage";
import { checkObstacle, obstacle } from "./obstacle";
import { closeNotifications, closeStaleNotifications } from "./stale";
import { deviceName } from "./thisDevice";
import { findWorker, startWorker } from "./worker";

const OWN_KEY = "push";

export const subscriptions = new SourceList(async () => (await api.push()).subscriptions, connection, []);

/** The server's id for this browser's subscription. */
export const ownId = new Store(recall("localStorage", OWN_KEY));

ownId.subscribe(() => remember("localStorage", OWN_KEY, ownId.get() ?? ""));
addEventListener("storage", () => ownId.set(recall("localStorage", OWN_KEY)));

/** Call it straight from a click: Safari asks for the permission only then. */
export async function turnOn(): Promise<void> {
  const permission = await Notification.requestPermission();
  checkObstacle();
  if (permission !== "granted") {
    throw new Error(obstacle.get() ?? "The browser’s question was not answered. Try again, and choose Allow.");
  }
  await subscribe();
  closeStaleNotifications();
}

async function subscribe(): Promise<void> {
  const [{ pushManager }, { key }] = await Promise.all([startWorker(), api.push()]);
  // One that is left over may be another person's, or for another key.
  await (await pushManager.getSubscription())?.unsubscribe();
  const made = await pushManager.subscribe({ userVisibleOnly: true, applicationServerKey: key }).catch(explainRefusal);
  const { p256dh = "", auth = "" } = made.toJSON().keys ?? {};
  const { id } = await api.subscribeToPush({ endpoint: made.endpoint, p256dh, auth, name: deviceName() });
  const replaced = ownId.get();
  if (replaced !== undefined && replaced !== id) await forget(replaced);
  await subscriptions.refresh();
  ownId.set(id);
}

function explainRefusal(cause: unknown): never {
  const advice = "Check your connection, and that push messaging is on in the browser’s settings.";
  throw new Error(`The browser could not reach its push service. ${advice}`, { cause });
}

/** For this browser's subscription or another's. */
export async function remove(id: string): Promise<void> {
  await forget(id);
  if (id === ownId.get()) await unsubscribe();
  await subscriptions.refresh();
}

/** Leaves nothing of the person's in this browser's notifications. Either half is enough to stop the pushes. */
export async function leave(): Promise<void> {
  const id = ownId.get();
  const badge = "clearAppBadge" in navigator && navigator.clearAppBadge();
  await Promise.allSettled([id && forget(id), unsubscribe(), closeNotifications(() => true), badge]);
}

/** Catches up with what happened while no page was open. */
export async function resume(): Promise<void> {
  if (obstacle.get() !== undefined) return;
  closeStaleNotifications();
  const current = await ownSubscription();
  const id = current && (await idOf(current));
  // Browsers let a subscription lapse, or change it.
  if (ownId.get() !== undefined && ownId.get() !== id && Notification.permission === "granted") return subscribe();
  // It was removed on another device, or belongs to whoever was signed in here before.
  if ((await api.push()).subscriptions.some((listed) => listed.id === id)) ownId.set(id);
  else await unsubscribe();
}

async function forget(id: string): Promise<void> {
  await api.unsubscribeFromPush(id).catch((error: unknown) => {
    if (!(error instanceof ApiError) || error.status !== 404) throw error;
  });
}

async function unsubscribe(): Promise<void> {
  ownId.set(undefined);
  await (await ownSubscription())?.unsubscribe();
}

async function ownSubscription(): Promise<PushSubscription | undefined> {
  return (await (await findWorker())?.pushManager.getSubscription()) ?? undefined;
}

async function idOf({ endpoint }: PushSubscription): Promise<string> {
  const hash = await crypto.subtle.digest("SHA-256", new TextEncoder().encode(endpoint));
  return Array.from(new Uint8Array(hash), (byte) => byte.toString(16).padStart(2, "0")).join("");
}
