import { lazy, type ReactNode } from "react";
import { PaletteLoader } from "../palette/PaletteLoader";
import { deleteThread } from "../thread/threads";
import { LazyOverlay } from "../ui/LazyOverlay";
import { useStore } from "../ui/useStore";
import { closeDialog, type OpenDialog, openDialog } from "./dialogs";

const ConfirmDialog = lazy(() => import("../ui/ConfirmDialog"));
const PromptDialog = lazy(() => import("../prompts/PromptDialog"));
const RenameDialog = lazy(() => import("../thread/RenameDialog"));
const RunToolDialog = lazy(() => import("../tools/RunToolDialog"));
const ShortcutsDialog = lazy(() => import("../palette/ShortcutsDialog"));
const SwitchesDialog = lazy(() => import("../switches/SwitchesDialog"));

export function DialogOutlet(): ReactNode {
  const dialog = useStore(openDialog);
  return (
    dialog && (
      <LazyOverlay key={dialog.kind} onClose={closeDialog}>
        {draw(dialog)}
      </LazyOverlay>
    )
  );
}

function draw(dialog: OpenDialog): ReactNode {
  switch (dialog.kind) {
    case "search":
      return <PaletteLoader onClose={closeDialog} />;
    case "shortcuts":
      return <ShortcutsDialog onClose={closeDialog} />;
    case "runTool":
      return <RunToolDialog threadId={dialog.threadId} onClose={closeDialog} />;
    case "switches":
      return <SwitchesDialog threadId={dialog.threadId} onClose={closeDialog} />;
    case "prompts":
      return <PromptDialog threadId={dialog.threadId} begun={dialog.begun} onClose={closeDialog} />;
    case "rename":
      return <RenameDialog threadId={dialog.threadId} title={dialog.title} onClose={closeDialog} />;
    case "delete":
      return (
        <ConfirmDialog
          title="Delete this thread?"
          verb="Delete"
          onConfirm={() => deleteThread(dialog.threadId)}
          onClose={closeDialog}
        >
          <strong>{dialog.title}</strong> will be deleted, with its messages, views and files. This cannot be undone.
        </ConfirmDialog>
      );
  }
}
