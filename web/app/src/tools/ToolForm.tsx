import type { NewCall, ToolInfo } from "@sidelight/client";
import { Braces, Play, TextCursorInput } from "lucide-react";
import { type ReactNode, useMemo, useRef, useState } from "react";
import { newClientId } from "../api";
import { Button } from "../ui/Button";
import { type ControlProps, Field } from "../ui/Field";
import { Notice } from "../ui/Notice";
import { useAction } from "../ui/useAction";
import {
  displayText,
  fieldsOf,
  type FieldTexts,
  type JsonObject,
  parseArguments,
  parseForm,
  type SchemaField,
} from "./schemaForm";

const WHOLE_FORM = "";

export function ToolForm({ tool, onRun }: { tool: ToolInfo; onRun: (call: NewCall) => Promise<void> }): ReactNode {
  const fields = useMemo(() => fieldsOf(tool.inputSchema), [tool]);
  const [texts, setTexts] = useState<FieldTexts>(new Map());
  /** Defined while the arguments are edited as one JSON text. */
  const [json, setJson] = useState(fields ? undefined : "{}");
  const [problems, setProblems] = useState<ReadonlyMap<string, string>>(new Map());
  const { busy, problem, run } = useAction();
  const lastCall = useRef<NewCall>(undefined);

  function readArguments(): JsonObject | undefined {
    if (json === undefined) {
      const form = parseForm(fields ?? [], texts);
      setProblems(form.problems);
      return form.problems.size === 0 ? form.values : undefined;
    }
    const parsed = parseArguments(json);
    setProblems(new Map("problem" in parsed ? [[WHOLE_FORM, parsed.problem]] : []));
    return "value" in parsed ? parsed.value : undefined;
  }

  function submit(): void {
    const values = readArguments();
    if (!values) return;
    // The same arguments go again under the same id, so a lost answer cannot run the tool twice.
    const repeated = JSON.stringify(values) === JSON.stringify(lastCall.current?.arguments);
    const call = {
      name: tool.name,
      arguments: values,
      clientId: repeated ? lastCall.current?.clientId : newClientId(),
    };
    lastCall.current = call;
    run(() => onRun(call));
  }

  function edit(name: string, text: string): void {
    setTexts(new Map(texts).set(name, text));
    setProblems(new Map([...problems].filter(([other]) => other !== name)));
  }

  function toggleJson(): void {
    setJson(json === undefined ? JSON.stringify(parseForm(fields ?? [], texts).values, null, 2) : undefined);
  }

  return (
    <form
      className="form"
      onSubmit={(event) => {
        event.preventDefault();
        submit();
      }}
    >
      {json === undefined ? (
        fields?.map((field) => (
          <Field
            key={field.name}
            label={field.name}
            note={[field.control === "json" && "JSON", !field.required && "Optional"].filter(Boolean).join(" · ")}
            hint={field.description}
            problem={problems.get(field.name)}
          >
            {(control) => (
              <Control
                control={control}
                field={field}
                value={texts.get(field.name) ?? ""}
                onChange={(text) => edit(field.name, text)}
              />
            )}
          </Field>
        ))
      ) : (
        <Field label="Arguments" note="JSON" problem={problems.get(WHOLE_FORM)}>
          {(control) => (
            <textarea
              {...control}
              className="input input-code"
              spellCheck={false}
              value={json}
              onChange={(event) => setJson(event.target.value)}
            />
          )}
        </Field>
      )}
      {json === undefined && fields?.length === 0 && <p className="field-hint">This tool takes no arguments.</p>}
      {problem && <Notice tone="danger">{problem}</Notice>}
      <div className="form-actions">
        {fields && (
          <Button variant="ghost" icon={json === undefined ? Braces : TextCursorInput} onClick={toggleJson}>
            {json === undefined ? "Edit as JSON" : "Back to the form"}
          </Button>
        )}
        <Button type="submit" variant="primary" icon={Play} busy={busy}>
          Run
        </Button>
      </div>
    </form>
  );
}

interface FieldControlProps {
  control: ControlProps;
  field: SchemaField;
  value: string;
  onChange: (text: string) => void;
}

function Control({ control, field, value, onChange }: FieldControlProps): ReactNode {
  const shared = {
    ...control,
    value,
    "aria-required": field.required,
    onChange: (event: { target: { value: string } }) => onChange(event.target.value),
  };
  switch (field.control) {
    case "choice":
      return (
        <select {...shared}>
          <option value="">{field.placeholder === undefined ? "Not set" : `Default (${field.placeholder})`}</option>
          {field.choices.map((choice) => (
            <option key={JSON.stringify(choice)} value={JSON.stringify(choice)}>
              {displayText(choice)}
            </option>
          ))}
        </select>
      );
    case "number":
    case "integer":
      return <input {...shared} autoComplete="off" placeholder={field.placeholder} />;
    case "text":
      return <textarea {...shared} rows={1} spellCheck={false} placeholder={field.placeholder} />;
    case "json":
      return <textarea {...shared} className="input input-code" spellCheck={false} placeholder={field.placeholder} />;
  }
}
