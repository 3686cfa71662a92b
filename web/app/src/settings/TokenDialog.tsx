import type { MintedMcpToken } from "@sidelight/client";
import { type ReactNode, useState } from "react";
import { api } from "../api";
import { Button } from "../ui/Button";
import { Dialog } from "../ui/Dialog";
import { Field } from "../ui/Field";
import { Snippet } from "../ui/Snippet";
import { useAction } from "../ui/useAction";
import { clientSnippets } from "./clientSnippets";
import "./settings.css";

interface TokenDialogProps {
  url: string;
  onMinted: () => void;
  onClose: () => void;
}

/** Asks for a name, then shows the token, which is kept nowhere else. */
export function TokenDialog({ url, onMinted, onClose }: TokenDialogProps): ReactNode {
  const [name, setName] = useState("");
  const [minted, setMinted] = useState<MintedMcpToken>();
  const { busy, problem, run } = useAction();

  async function mint(): Promise<void> {
    setMinted(await api.mintMcpToken({ name: name.trim() }));
    onMinted();
  }

  if (minted) {
    const { claudeCode, json } = clientSnippets(url, minted.token);
    return (
      <Dialog title={`Token for ${minted.name}`} kind="list" guarded onClose={onClose}>
        <p className="dialog-text">Copy it now. It will not be shown again.</p>
        <div className="form token-snippets">
          <Copyable title="Token" label="Copy token" text={minted.token} />
          <Copyable title="Claude Code" label="Copy command" text={claudeCode} />
          <Copyable title="Clients with a JSON file" label="Copy JSON" text={json} />
        </div>
        <div className="dialog-actions">
          <Button variant="primary" onClick={onClose}>
            Done
          </Button>
        </div>
      </Dialog>
    );
  }
  return (
    <Dialog title="New token" guarded={busy} onClose={onClose}>
      <form
        className="form"
        onSubmit={(event) => {
          event.preventDefault();
          run(mint);
        }}
      >
        <Field label="Name" hint="Approvals name the client by it." problem={problem}>
          {(control) => (
            <input {...control} autoComplete="off" value={name} onChange={(event) => setName(event.target.value)} />
          )}
        </Field>
        <div className="dialog-actions">
          <Button onClick={onClose}>Cancel</Button>
          <Button type="submit" variant="primary" busy={busy} disabled={!name.trim()}>
            Make token
          </Button>
        </div>
      </form>
    </Dialog>
  );
}

export function Copyable({ title, label, text }: { title: string; label: string; text: string }): ReactNode {
  return (
    <section aria-label={title}>
      <h3>{title}</h3>
      <Snippet copyLabel={label}>{text}</Snippet>
    </section>
  );
}
