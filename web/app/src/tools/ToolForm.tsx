import type { NewCall, ToolInfo } from "@sidelight/client";
import { Braces, Play, TextCursorInput } from "lucide-react";
import { type ReactNode, useMemo, useRef, useState } from "react";
import { newClientId } from "../api";
import { FieldList } from "../forms/FieldList";
import { parseArguments, parseForm } from "../forms/fieldValues";
import { fieldsOf, type JsonObject } from "../forms/schemaFields";
import { useFields } from "../forms/useFields";
import { Button } from "../ui/Button";
import { Field } from "../ui/Field";
import { Notice } from "../ui/Notice";
import { useAction } from "../ui/useAction";

export function ToolForm({ tool, onRun }: { tool: ToolInfo; onRun: (call: NewCall) => Promise<void> }): ReactNode {
  const fields = useMemo(
    () => fieldsOf(tool.inputSchema)?.sort((left, right) => Number(right.required) - Number(left.required)),
    [tool],
  );
  const form = useFields(fields ?? []);
  /** Defined while the arguments are edited as one JSON text. */
  const [json, setJson] = useState(fields ? undefined : "{}");
  const [jsonProblem, setJsonProblem] = useState<string>();
  const { busy, problem, run } = useAction();
  const lastCall = useRef<NewCall>(undefined);

  function readJson(text: string): JsonObject | undefined {
    const parsed = parseArguments(text);
    setJsonProblem("problem" in parsed ? parsed.problem : undefined);
    return "value" in parsed ? parsed.value : undefined;
  }

  function submit(element: HTMLFormElement): void {
    const values = json === undefined ? form.read(element) : readJson(json);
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

  function toggleJson(): void {
    setJson(json === undefined ? JSON.stringify(parseForm(form.fields, form.texts).values, null, 2) : undefined);
  }

  return (
    <form
      className="form"
      onSubmit={(event) => {
        event.preventDefault();
        submit(event.currentTarget);
      }}
    >
      {json === undefined ? (
        <FieldList form={form} purpose="arguments" />
      ) : (
        <Field label="Arguments" note="JSON" problem={jsonProblem}>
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
