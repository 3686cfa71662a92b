import { type ReactNode, useState } from "react";
import { Button } from "../ui/Button";
import { Dialog } from "../ui/Dialog";
import { DialogDone } from "../ui/DialogDone";
import { Field } from "../ui/Field";
import { Snippet } from "../ui/Snippet";
import { useAction } from "../ui/useAction";
import "./settings.css";

/** How a new token is shown. */
export interface Minted {
  title: string;
  note: string;
  snippets: { title: string; label: string; text: string }[];
}

interface MintDialogProps {
  title: string;
  nameHint: string;
  /** Whether the fields in `children` are filled in. */
  isComplete?: boolean;
  mint: (name: string) => Promise<Minted>;
  onClose: () => void;
  children?: ReactNode;
}

/** Asks for a name, then shows the token, which is kept nowhere else. */
export function MintDialog({
  title,
  nameHint,
  isComplete = true,
  mint,
  onClose,
  children,
}: MintDialogProps): ReactNode {
  const [name, setName] = useState("");
  const [minted, setMinted] = useState<Minted>();
  const { busy, problem, run } = useAction();

  if (minted) return <MintedDialog minted={minted} onClose={onClose} />;
  return (
    <Dialog title={title} guarded={busy} onClose={onClose}>
      <form
        className="form"
        onSubmit={(event) => {
          event.preventDefault();
          run(() => mint(name.trim()).then(setMinted));
        }}
      >
        <Field label="Name" hint={nameHint} problem={problem}>
          {(control) => (
            <input {...control} autoComplete="off" value={name} onChange={(event) => setName(event.target.value)} />
          )}
        </Field>
        {children}
        <div className="dialog-actions">
          <Button onClick={onClose}>Cancel</Button>
          <Button type="submit" variant="primary" busy={busy} disabled={!name.trim() || !isComplete}>
            Make token
          </Button>
        </div>
      </form>
    </Dialog>
  );
}

function MintedDialog({ minted, onClose }: { minted: Minted; onClose: () => void }): ReactNode {
  return (
    <Dialog title={minted.title} kind="list" guarded onClose={onClose}>
      <p className="dialog-text">{minted.note}</p>
      <div className="form token-snippets">
        {minted.snippets.map(({ title, label, text }) => (
          <section key={title} aria-label={title}>
            <h3>{title}</h3>
            <Snippet copyLabel={label}>{text}</Snippet>
          </section>
        ))}
      </div>
      <DialogDone onClose={onClose} />
    </Dialog>
  );
}
