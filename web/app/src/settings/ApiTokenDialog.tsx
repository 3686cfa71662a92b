import type { MintedApiToken, TokenScope } from "@sidelight/client";
import { type ReactNode, useId, useState } from "react";
import { api } from "../api";
import { formatMoment } from "../format";
import "../forms/forms.css";
import { Field, FieldHelp } from "../ui/Field";
import { MintDialog, type Minted } from "./MintDialog";
import { SCOPES } from "./scopes";

const LIFETIMES = [
  { days: 7, label: "7 days" },
  { days: 30, label: "30 days" },
  { days: 90, label: "90 days" },
  { days: 365, label: "A year" },
];

export function ApiTokenDialog({ onMinted, onClose }: { onMinted: () => void; onClose: () => void }): ReactNode {
  const [scopes, setScopes] = useState<TokenScope[]>(["read"]);
  const [days, setDays] = useState(90);

  async function mint(name: string): Promise<Minted> {
    const minted = await api.mintApiToken({ name, scopes, days });
    onMinted();
    return shown(minted);
  }

  return (
    <MintDialog
      title="New API token"
      nameHint="What will use it."
      isComplete={scopes.length > 0}
      mint={mint}
      onClose={onClose}
    >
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
    </MintDialog>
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

function shown({ name, token, scopes, expiresAt }: MintedApiToken): Minted {
  const command = `curl -H "Authorization: Bearer ${token}" ${document.baseURI}api/threads`;
  return {
    title: `API token for ${name}`,
    note: `Copy it now. It will not be shown again, and expires ${formatMoment(expiresAt)}.`,
    snippets: [
      { title: "Token", label: "Copy token", text: token },
      ...(scopes.includes("read") ? [{ title: "List your threads", label: "Copy command", text: command }] : []),
    ],
  };
}
