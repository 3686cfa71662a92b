import { type ReactNode, useState } from "react";
import { api } from "../api";
import { Button } from "../ui/Button";
import { Dialog } from "../ui/Dialog";
import { Field } from "../ui/Field";
import { useAction } from "../ui/useAction";

interface RenameDialogProps {
  threadId: string;
  title: string;
  onClose: () => void;
}

export default function RenameDialog({ threadId, title, onClose }: RenameDialogProps): ReactNode {
  const [entered, setEntered] = useState(title);
  const { busy, problem, run } = useAction();
  return (
    <Dialog title="Rename thread" onClose={onClose}>
      <form
        className="form"
        onSubmit={(event) => {
          event.preventDefault();
          run(() => api.updateThread(threadId, { title: entered.trim() }).then(onClose));
        }}
      >
        <Field label="Title" problem={problem}>
          {(control) => <input {...control} value={entered} onChange={(event) => setEntered(event.target.value)} />}
        </Field>
        <div className="dialog-actions">
          <Button onClick={onClose}>Cancel</Button>
          <Button type="submit" variant="primary" busy={busy} disabled={!entered.trim()}>
            Rename
          </Button>
        </div>
      </form>
    </Dialog>
  );
}
