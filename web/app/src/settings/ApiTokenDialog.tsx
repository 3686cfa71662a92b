import type { MintedApiToken, TokenScope } from "@sidelight/client";
import { type ReactNode, useId, useState } from "react";
import { api } from "../api";
import { formatMoment } from "../format";
import "../forms/forms.css";
import { Button } from "../ui/Button";
import { Dialog } from "../ui/Dialog";
import { Field, FieldHelp } from "../ui/Field";
import { Notice } from "../ui/Notice";
import { useAction } from "../ui/useAction";
import { SCOPES } from "./scopes";
import { Copyable } from "./TokenDialog";

const LIFETIMES = [
  { days: 7, label: "7 days" },
  { days: 30, label: "30 days" },
  { days: 90, label: "90 days" },
  { days: 365, label: "A year" },
];

/** Asks what the token may do, then shows it. It is kept nowhere else. */
export function ApiTokenDialog({ onMinted, onClose }: { onMinted: () => void; onClose: () => void }): ReactNode {
  const [name, setName] = useState("");
  const [scopes, setScopes] = useState<TokenScope[]>(["read"]);
  const [days, setDays] = useState(90);
  const [minted, setMinted] = useState<MintedApiToken>();
  const { busy, problem, run } = useAction();

  async function mint(): Promise<void> {
    setMinted(await api.mintApiToken({ name: name.trim(), scopes, days }));
    onMinted();
  }

  if (minted) return <Minted minted={minted} onClose={onClose} />;
  return (
    <Dialog title="New API token" guarded={busy} onClose={onClose}>
      <form
        className="form"
        onSubmit={(event) => {
          event.preventDefault();
          run(mint);
        }}
      >
        <Field label="Name" hint="What will use it.">
          {(control) => (
            <input {...control} autoComplete="off" value={name} onChange={(event) => setName(event.target.value)} />
          )}
        </Field>
        <ScopeTicks scopes={scopes} onChange={setScopes} />
        <Field label="Expires after">
          {(control) => (
            <select {...control} value={days} onChange={(event) => setDays(Number(event.target.value))}>
              {LIFETIMES.map((lifetime) => (
                <option key={lifetime.days} value={lifetime.days}>
                  {lifetime.label}
                </option>
              ))}
            </select>
          )}
        </Field>
        {problem && <Notice tone="danger">{problem}</Notice>}
        <div className="dialog-actions">
          <Button onClick={onClose}>Cancel</Button>
          <Button type="submit" variant="primary" busy={busy} disabled={!name.trim() || scopes.length === 0}>
            Make token
          </Button>
        </div>
      </form>
    </Dialog>
  );
}

function ScopeTicks({ scopes, onChange }: { scopes: TokenScope[]; onChange: (all: TokenScope[]) => void }): ReactNode {
  const id = useId();
  return (
    <div className="field" role="group" aria-labelledby={id}>
      <div className="field-heading">
        <label id={id}>Scopes</label>
      </div>
      {SCOPES.map(({ scope, label, meaning }) => (
        <div key={scope} className="tick-field">
          <label className="tick">
            <input
              type="checkbox"
              checked={scopes.includes(scope)}
              aria-describedby={id + scope}
              onChange={({ target }) =>
                onChange(target.checked ? [...scopes, scope] : scopes.filter((it) => it !== scope))
              }
            />
            {label}
          </label>
          <FieldHelp id={id + scope} hint={meaning} />
        </div>
      ))}
    </div>
  );
}

function Minted({ minted, onClose }: { minted: MintedApiToken; onClose: () => void }): ReactNode {
  const { name, token, scopes, expiresAt } = minted;
  const command = `curl -H "Authorization: Bearer ${token}" ${document.baseURI}api/threads`;
  return (
    <Dialog title={`API token for ${name}`} kind="list" guarded onClose={onClose}>
      <p className="dialog-text">Copy it now. It will not be shown again, and expires {formatMoment(expiresAt)}.</p>
      <div className="form token-snippets">
        <Copyable title="Token" label="Copy token" text={token} />
        {scopes.includes("read") && <Copyable title="List your threads" label="Copy command" text={command} />}
      </div>
      <div className="dialog-actions">
        <Button variant="primary" onClick={onClose}>
          Done
        </Button>
      </div>
    </Dialog>
  );
}
