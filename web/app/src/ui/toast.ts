import { Store } from "@sidelight/client";
import { describeError } from "../api";

export const currentToast = new Store<{ text: string } | undefined>(undefined);

export function toast(text: string): void {
  currentToast.set({ text });
}

/** For an action that has no place of its own to show a failure. */
export function toastOnFailure(action: Promise<unknown>): void {
  action.catch((error: unknown) => toast(describeError(error)));
}
