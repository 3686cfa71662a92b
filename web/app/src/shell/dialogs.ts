import { Store } from "@sidelight/client";
import type { BegunPrompt } from "../prompts/promptText";

export type OpenDialog =
  | { kind: "search" | "shortcuts" }
  | { kind: "runTool" | "switches"; threadId: string | undefined }
  | { kind: "prompts"; threadId: string | undefined; begun?: BegunPrompt }
  | { kind: "rename" | "delete"; threadId: string; title: string };

/** Dialogs live at the root, so that one outlasts the menu or row that opened it. */
export const openDialog = new Store<OpenDialog | undefined>(undefined);

export function closeDialog(): void {
  openDialog.set(undefined);
}
