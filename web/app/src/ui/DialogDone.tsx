import type { ReactNode } from "react";
import { Button } from "./Button";

/** Ends a dialog that only shows something. */
export function DialogDone({ onClose }: { onClose: () => void }): ReactNode {
  return (
    <div className="dialog-actions">
      <Button variant="primary" onClick={onClose}>
        Done
      </Button>
    </div>
  );
}
