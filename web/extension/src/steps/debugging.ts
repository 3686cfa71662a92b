import { type Dialog, dialogEvents, dialogIn, noteDialog } from "./dialogs.ts";
import type { Run } from "./Run.ts";

/** Tabs that are attached only for the sake of an open dialog. */
const lingering = new Set<number>();

export function listenToDebugger(onDismissed: () => void): void {
  chrome.debugger.onEvent.addListener(({ tabId }, method, params) => {
    if (tabId === undefined) return;
    if (method === "Page.javascriptDialogOpening") void noteDialog(tabId, params as unknown as Dialog);
    if (method === "Page.javascriptDialogClosed") void noteDialog(tabId, undefined);
  });
  chrome.debugger.onDetach.addListener(({ tabId }, reason) => {
    if (tabId !== undefined) void noteDialog(tabId, undefined);
    if (reason === "canceled_by_user") onDismissed();
  });
}

export function send<Value>(run: Run, tabId: number, method: string, params: Record<string, unknown>): Promise<Value> {
  return run.inTab(tabId, () => chrome.debugger.sendCommand({ tabId }, method, params) as Promise<Value>);
}

/** False if Chrome refuses, as it does where another extension has put a frame in the page. */
export function attach(run: Run, tabId: number, ms?: number): Promise<boolean> {
  lingering.delete(tabId);
  return run.inTab(
    tabId,
    async () => {
      // This also fails if it is attached already. The commands tell the two apart.
      await chrome.debugger.attach({ tabId }, "1.3").catch(() => undefined);
      const commands = [
        chrome.debugger.sendCommand({ tabId }, "Page.enable"),
        // A hidden tab would otherwise take seconds over each click.
        chrome.debugger.sendCommand({ tabId }, "Emulation.setFocusEmulationEnabled", { enabled: true }),
      ];
      // Even so it is drawn only while something records it, and pointers and screenshots wait for it to be drawn.
      // The recording is too small to show anything, and nothing listens to it.
      const recording = { format: "jpeg", maxWidth: 2, maxHeight: 2 };
      chrome.debugger.sendCommand({ tabId }, "Page.startScreencast", recording).catch(() => undefined);
      return (await Promise.allSettled(commands)).every(({ status }) => status === "fulfilled");
    },
    ms,
  );
}

async function detach(tabId: number, leavesDialog = false): Promise<void> {
  if (leavesDialog) await noteDialog(tabId, undefined);
  if (!(await dialogIn(tabId))) return chrome.debugger.detach({ tabId }).catch(() => undefined);
  // Only the session that saw a dialog open can answer it.
  lingering.add(tabId);
  dialogEvents.addEventListener(`close:${tabId}`, () => lingering.delete(tabId) && void detach(tabId), { once: true });
}

/** With `leavesDialogs`, an open dialog is left to the person. */
export async function detachEverywhere(leavesDialogs = false): Promise<void> {
  // Chrome is asked, because an attachment outlives the worker that made it.
  const attached = (await chrome.debugger.getTargets()).filter((target) => target.attached);
  await Promise.all(attached.flatMap(({ tabId }) => (tabId === undefined ? [] : detach(tabId, leavesDialogs))));
}
