import type { ReactNode } from "react";
import { Button } from "./Button";
import { Dialog } from "./Dialog";
import { Notice } from "./Notice";
import { useAction } from "./useAction";

interface ConfirmDialogProps {
  title: string;
  verb: string;
  onConfirm: () => Promise<void>;
  onClose: () => void;
  children: ReactNode;
}

/** Asks before something that cannot be undone. Cancel comes first, so it has the focus. */
export default function ConfirmDialog({ title, verb, onConfirm, onClose, children }: ConfirmDialogProps): ReactNode {
  const { busy, problem, run } = useAction();
  return (
    <Dialog title={title} onClose={onClose}>
      <p className="dialog-text">{children}</p>
      {problem && <Notice tone="danger">{problem}</Notice>}
      <div className="dialog-actions">
        <Button onClick={onClose}>Cancel</Button>
        <Button variant="danger" busy={busy} onClick={() => run(() => onConfirm().then(onClose))}>
          {verb}
        </Button>
      </div>
    </Dialog>
  );
}
