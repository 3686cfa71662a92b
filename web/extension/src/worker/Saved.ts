import type { PushTarget } from "@sidelight/client";
import type { LoggedAction } from "../view";

/** Null where there is none, since Chrome's storage skips `undefined`. */
interface Values {
  installId: string;
  name: string;
  /** It outlasts a revocation, so that pairing with the same server again keeps the grants. */
  chatUrl: string | null;
  credential: string | null;
  vapidKey: string | null;
  paused: boolean;
  sleeps: boolean;
  push: PushTarget | null;
  grants: string[];
  log: LoggedAction[];
}

const SYSTEMS: Record<string, string> = { mac: "macOS", win: "Windows", cros: "ChromeOS", linux: "Linux" };

async function defaultName(): Promise<string> {
  const system = SYSTEMS[(await chrome.runtime.getPlatformInfo()).os];
  const browser = navigator.userAgent.includes(" Edg/") ? "Edge" : "Chrome";
  return system ? `${browser} on ${system}` : browser;
}

/** What outlasts the browser. Only the worker writes it. */
export class Saved {
  #values: Values;
  onChange = (): void => {};

  private constructor(values: Values) {
    this.#values = values;
  }

  static async load(): Promise<Saved> {
    // By default a content script, which shares a process with its page, could read the credential and write grants.
    await chrome.storage.local.setAccessLevel({ accessLevel: "TRUSTED_CONTEXTS" });
    const stored = await chrome.storage.local.get<Partial<Values>>(null);
    const saved = new Saved({
      installId: crypto.randomUUID(),
      name: stored.name ?? (await defaultName()),
      chatUrl: null,
      credential: null,
      vapidKey: null,
      paused: false,
      sleeps: false,
      push: null,
      grants: [],
      log: [],
      ...stored,
    });
    if (!stored.installId) await saved.change({ installId: saved.values.installId });
    return saved;
  }

  get values(): Readonly<Values> {
    return this.#values;
  }

  /** It holds at once. The promise is for the disk. */
  change(changes: Partial<Values>): Promise<void> {
    this.#values = { ...this.#values, ...changes };
    this.onChange();
    return chrome.storage.local.set(changes);
  }
}
