import type { ThreadSummary } from "@sidelight/client";
import {
  Archive,
  ArchiveRestore,
  FileJson,
  FileText,
  type LucideIcon,
  Pencil,
  Pin,
  PinOff,
  Trash2,
} from "lucide-react";
import { api } from "../api";
import { openDialog } from "../shell/dialogs";
import type { MenuItem } from "../ui/Menu";
import { confirmToast, toastOnFailure } from "../ui/toast";
import { titleOf } from "./threads";

export type ActedOn = Pick<ThreadSummary, "id" | "title" | "pinned" | "archived">;

/** What can be done with a thread, for its menu and for the palette. */
export function threadActions(thread: ActedOn): (MenuItem & { icon: LucideIcon })[] {
  const { id, pinned, archived } = thread;
  const ask = (kind: "rename" | "delete"): void => openDialog.set({ kind, threadId: id, title: titleOf(thread) });
  return [
    { id: "rename", label: "Rename", icon: Pencil, onSelect: () => ask("rename") },
    {
      id: "pin",
      label: pinned ? "Unpin" : "Pin",
      icon: pinned ? PinOff : Pin,
      onSelect: () => toastOnFailure(api.updateThread(id, { pinned: !pinned })),
    },
    {
      id: "archive",
      label: archived ? "Restore" : "Archive",
      icon: archived ? ArchiveRestore : Archive,
      onSelect: () => toastOnFailure(archived ? restore(thread) : archive(thread)),
    },
    { id: "md", label: "Export as Markdown", icon: FileText, separated: true, onSelect: () => download(id, "md") },
    { id: "json", label: "Export as JSON", icon: FileJson, onSelect: () => download(id, "json") },
    { id: "delete", label: "Delete", icon: Trash2, danger: true, separated: true, onSelect: () => ask("delete") },
  ];
}

async function archive(thread: ActedOn): Promise<void> {
  await api.updateThread(thread.id, { archived: true });
  // Archiving unpins, and pinning restores.
  const undo = thread.pinned ? { pinned: true } : { archived: false };
  confirmToast("Thread archived", () => api.updateThread(thread.id, undo));
}

export async function restore({ id }: ActedOn): Promise<void> {
  await api.updateThread(id, { archived: false });
  confirmToast("Thread restored", () => api.updateThread(id, { archived: true }));
}

function download(threadId: string, format: "md" | "json"): void {
  Object.assign(document.createElement("a"), { href: api.exportUrl(threadId, format), download: "" }).click();
}
