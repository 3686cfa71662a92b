import { Store } from "@sidelight/client";
import { describeError } from "../api";

export interface Toast {
  text: string;
  /** Without one, it tells of a failure. A `busy` one stays until another takes its place. */
  kind?: "done" | "busy";
  undo?: () => Promise<unknown>;
}

export const currentToast = new Store<Toast | undefined>(undefined);

export function toast(text: string): void {
  currentToast.set({ text });
}

export function confirmToast(text: string, undo?: Toast["undo"]): void {
  currentToast.set({ text, kind: "done", undo });
}

/** For an action that has no place of its own to show a failure. */
export function toastOnFailure(action: Promise<unknown>): void {
  action.catch((error: unknown) => toast(describeError(error)));
}
