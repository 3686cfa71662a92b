import { ApiError, SourceList, Store } from "@sidelight/client";
import { api } from "../api";
import { connection } from "../session/connection";
import { recall, remember } from "../storage";

export const BROWSER_TOOL = "sidelight.browser_action";

const EARLY_KEY = "device";

/** The paired browsers, in the order in which a thread would choose them. */
export const devices = new SourceList(async () => (await api.devices()).devices, connection, ["state"]);

/** The pick for the thread that the next message will start. Like its draft, it survives a reload. */
export const earlyDevice = new Store(recall("sessionStorage", EARLY_KEY));
earlyDevice.subscribe(() => remember("sessionStorage", EARLY_KEY, earlyDevice.get() ?? ""));

export async function copyEarlyDevice(threadId: string): Promise<void> {
  const deviceId = earlyDevice.get();
  if (deviceId === undefined) return;
  await api.pickDevice(threadId, { deviceId }).catch((error: unknown) => {
    // One that has been revoked since is no longer shown as picked.
    if (!(error instanceof ApiError) || error.status !== 404) throw error;
  });
}
