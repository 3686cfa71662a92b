import { Store } from "@sidelight/client";

export type OpenDialog =
  | { kind: "search" }
  | { kind: "runTool" | "switches" | "prompts"; threadId: string | undefined }
  | { kind: "rename" | "delete"; threadId: string; title: string };

/** Dialogs live at the root, so that one outlasts the menu or row that opened it. */
export const openDialog = new Store<OpenDialog | undefined>(undefined);

export function closeDialog(): void {
  openDialog.set(undefined);
}
