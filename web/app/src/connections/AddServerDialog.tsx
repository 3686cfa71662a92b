import { Plus, X } from "lucide-react";
import { type ReactNode, useState } from "react";
import { api } from "../api";
import { Button } from "../ui/Button";
import { Dialog } from "../ui/Dialog";
import { Field } from "../ui/Field";
import { IconButton } from "../ui/IconButton";
import { Notice } from "../ui/Notice";
import { useAction } from "../ui/useAction";
import { connections } from "./connections";

interface Header {
  name: string;
  value: string;
}

const PLAIN_INPUT = { autoComplete: "off", autoCapitalize: "off", spellCheck: false };

export function AddServerDialog({ onClose }: { onClose: () => void }): ReactNode {
  const [name, setName] = useState("");
  const [url, setUrl] = useState("");
  const [headers, setHeaders] = useState<Header[]>([]);
  const { busy, problem, run } = useAction();

  async function add(): Promise<void> {
    await api.addConnection({ name: name.trim(), url: url.trim(), headers: headersByName(headers) });
    await connections.refresh();
    onClose();
  }

  return (
    <Dialog title="Add a remote server" onClose={onClose}>
      <p className="dialog-text">It is for you alone. If it needs a sign-in, that comes next.</p>
      <form
        className="form"
        onSubmit={(event) => {
          event.preventDefault();
          run(add);
        }}
      >
        <Field label="Name">
          {(control) => (
            <input {...control} autoComplete="off" value={name} onChange={(event) => setName(event.target.value)} />
          )}
        </Field>
        <Field label="URL">
          {(control) => (
            <input
              {...control}
              {...PLAIN_INPUT}
              inputMode="url"
              placeholder="https://example.com/mcp"
              value={url}
              onChange={(event) => setUrl(event.target.value)}
            />
          )}
        </Field>
        <Headers headers={headers} onChange={setHeaders} />
        {problem && <Notice tone="danger">{problem}</Notice>}
        <div className="dialog-actions">
          <Button onClick={onClose}>Cancel</Button>
          <Button type="submit" variant="primary" busy={busy} disabled={!name.trim() || !url.trim()}>
            Add
          </Button>
        </div>
      </form>
    </Dialog>
  );
}

function Headers({ headers, onChange }: { headers: Header[]; onChange: (headers: Header[]) => void }): ReactNode {
  return (
    <div className="field" role="group" aria-label="Headers">
      {headers.map((header, index) => (
        <div key={index} className="header-row">
          <input
            {...PLAIN_INPUT}
            className="input"
            aria-label={`Name of header ${index + 1}`}
            placeholder="Authorization"
            autoFocus
            value={header.name}
            onChange={(event) => onChange(headers.with(index, { ...header, name: event.target.value }))}
          />
          <input
            {...PLAIN_INPUT}
            className="input header-value"
            aria-label={`Value of header ${index + 1}`}
            placeholder="Bearer …"
            value={header.value}
            onChange={(event) => onChange(headers.with(index, { ...header, value: event.target.value }))}
          />
          <IconButton
            label={`Remove header ${index + 1}`}
            icon={X}
            onClick={() => onChange(headers.toSpliced(index, 1))}
          />
        </div>
      ))}
      {headers.length > 0 && <p className="field-hint">Headers are stored encrypted, and never shown again.</p>}
      <Button variant="ghost" size="sm" icon={Plus} onClick={() => onChange([...headers, { name: "", value: "" }])}>
        Add a header
      </Button>
    </div>
  );
}

function headersByName(headers: Header[]): Record<string, string> {
  const entries = headers
    .map(({ name, value }) => [name.trim().replace(/:$/, ""), value.trim()] as const)
    .filter(([name, value]) => name || value);
  const seen = new Set<string>();
  for (const [name, value] of entries) {
    if (!name || !value) throw new Error("Give each header a name and a value.");
    if (seen.has(name.toLowerCase())) throw new Error(`The header ${name} is there twice. Remove one.`);
    seen.add(name.toLowerCase());
  }
  return Object.fromEntries(entries);
}
