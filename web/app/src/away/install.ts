import { Store } from "@sidelight/client";

interface InstallPrompt extends Event {
  prompt: () => Promise<unknown>;
}

/** Set while the browser is ready to install the app at a click. */
export const installPrompt = new Store<InstallPrompt | undefined>(undefined);

addEventListener("beforeinstallprompt", (event) => installPrompt.set(event as InstallPrompt));
addEventListener("appinstalled", () => installPrompt.set(undefined));

export function runsInstalled(): boolean {
  return matchMedia("(display-mode: standalone)").matches;
}
