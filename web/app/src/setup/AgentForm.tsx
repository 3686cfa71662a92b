import type { NewAgent } from "@sidelight/client";
import { type ReactNode, useState } from "react";
import { loadAgents, pickedAgent } from "../agents/agents";
import { api } from "../api";
import { startNewThread } from "../thread/threads";
import { Button } from "../ui/Button";
import { type ControlProps, Field } from "../ui/Field";
import { Notice } from "../ui/Notice";
import { useAction } from "../ui/useAction";
import type { Provider } from "./providers";

/** Two steps: reach the service and list its models, then test the chosen one and store it. */
export function AgentForm({ provider }: { provider: Provider }): ReactNode {
  const [address, setAddress] = useState(provider.usualAddress ?? "");
  const [apiKey, setApiKey] = useState("");
  /** Undefined before the first step. Empty where the model's name has to be typed. */
  const [models, setModels] = useState<string[]>();
  const [model, setModel] = useState("");
  const { busy, problem, run, clear } = useAction();
  const service: NewAgent = {
    kind: provider.value,
    baseUrl: address.trim() || undefined,
    apiKey: apiKey.trim() || undefined,
  };

  async function listModels(): Promise<void> {
    const listed = (await api.models(service)).models;
    setModels(listed);
    setModel(listed[0] ?? "");
  }

  async function add(): Promise<void> {
    const agent = await api.addAgent({ ...service, model: model.trim() });
    await loadAgents();
    pickedAgent.set(agent.id);
    startNewThread();
  }

  function editService(set: (value: string) => void, value: string): void {
    set(value);
    clear();
    if (models?.length) setModels(undefined);
  }

  function typeModelName(): void {
    clear();
    setModels([]);
  }

  return (
    <form
      className="form"
      onSubmit={(event) => {
        event.preventDefault();
        run(models ? add : listModels);
      }}
    >
      {provider.usualAddress && (
        <Field label="Address" hint={provider.addressHint}>
          {(control) => (
            <input
              {...control}
              type="url"
              required
              readOnly={busy}
              value={address}
              onChange={(event) => editService(setAddress, event.target.value)}
            />
          )}
        </Field>
      )}
      <Field
        label="API key"
        note={provider.keyVariable ? undefined : "Optional"}
        hint="Kept on your Sidelight server, and never shown again."
      >
        {(control) => (
          <input
            {...control}
            type="password"
            autoComplete="off"
            required={provider.keyVariable !== undefined}
            readOnly={busy}
            value={apiKey}
            onChange={(event) => editService(setApiKey, event.target.value)}
          />
        )}
      </Field>
      {models && (
        <Field label="Model" hint="Choose one that can call tools. Sidelight tests it with one tiny request.">
          {(control) => <ModelControl control={control} models={models} value={model} onChange={setModel} />}
        </Field>
      )}
      {problem && <Notice tone="danger">{problem}</Notice>}
      <div className="form-actions">
        {(models ? models.length > 0 : problem) && (
          <Button variant="ghost" onClick={typeModelName}>
            Type a model’s name
          </Button>
        )}
        <Button type="submit" variant="primary" busy={busy}>
          {models ? "Test and add" : "Connect"}
        </Button>
      </div>
    </form>
  );
}

interface ModelControlProps {
  control: ControlProps;
  models: string[];
  value: string;
  onChange: (model: string) => void;
}

function ModelControl({ control, models, value, onChange }: ModelControlProps): ReactNode {
  const shared = { ...control, value, required: true, autoFocus: true };
  if (models.length === 0) return <input {...shared} onChange={(event) => onChange(event.target.value)} />;
  return (
    <select {...shared} onChange={(event) => onChange(event.target.value)}>
      {models.map((name) => (
        <option key={name}>{name}</option>
      ))}
    </select>
  );
}
