import type { Approval, JsonValue } from "@sidelight/client";
import { Undo2 } from "lucide-react";
import { type ReactNode, type Ref, useCallback, useEffect, useImperativeHandle, useRef } from "react";
import { api } from "../api";
import { FieldList } from "../forms/FieldList";
import type { FieldTexts } from "../forms/fieldValues";
import { changedFields, patchOf, prefill, type Prefilled } from "../forms/prefill";
import { fieldsOf, type JsonObject } from "../forms/schemaFields";
import { useFields } from "../forms/useFields";
import { ArgumentList } from "../messages/ArgumentList";
import { Button } from "../ui/Button";
import { Loaded } from "../ui/Loaded";
import { useLoad } from "../ui/useLoad";

export interface ArgumentEditor {
  /** The changed keys; or undefined, and then the fields show their problems. */
  readPatch: () => JsonObject | undefined;
}

interface EditableArgumentsProps {
  ref: Ref<ArgumentEditor>;
  threadId: string;
  approval: Approval;
  onEdited: (edited: boolean) => void;
}

/** What was typed, so that a look at another thread loses nothing. It goes when its ask does. */
const typed = new WeakMap<Approval, FieldTexts>();

export default function EditableArguments(props: EditableArgumentsProps): ReactNode {
  const { threadId, approval } = props;
  const load = useLoad(useCallback(() => loadForm(threadId, approval), [threadId, approval]));
  return (
    <Loaded load={load} what="the arguments">
      {(start) => <Form {...props} start={start} />}
    </Loaded>
  );
}

async function loadForm(threadId: string, approval: Approval): Promise<Prefilled> {
  const fields = fieldsOf(approval.editable ?? {}) ?? [];
  const stored = Object.entries(approval.storedArguments ?? {}).filter(([key]) =>
    fields.some(({ name }) => name === key),
  );
  const fetched = stored.map(async ([name, { hash, json }]): Promise<[string, JsonValue]> => {
    const text = await api.blob(threadId, hash);
    return [name, json ? (JSON.parse(text) as JsonValue) : text];
  });
  return prefill(fields, { ...approval.arguments, ...Object.fromEntries(await Promise.all(fetched)) });
}

function Form({ ref, threadId, approval, onEdited, start }: EditableArgumentsProps & { start: Prefilled }): ReactNode {
  const element = useRef<HTMLFormElement>(null);
  const form = useFields(start.fields, typed.get(approval) ?? start.texts);
  const changed = changedFields(start, form.texts);
  const edited = changed.length > 0;
  const fixed = Object.entries(approval.arguments).filter(([name]) => !start.texts.has(name));

  useEffect(() => void typed.set(approval, form.texts), [approval, form.texts]);
  useEffect(() => onEdited(edited), [onEdited, edited]);
  useImperativeHandle(ref, () => ({
    readPatch() {
      const values = element.current && form.read(element.current, changed);
      return values ? patchOf(changed, values) : undefined;
    },
  }));

  function undo(): void {
    for (const [name, text] of start.texts) form.edit(name, text);
    // The button is about to go.
    element.current?.querySelector<HTMLElement>("input, select, textarea")?.focus();
  }

  return (
    <>
      {fixed.length > 0 && (
        <ArgumentList threadId={threadId} values={Object.fromEntries(fixed)} stored={approval.storedArguments} eager />
      )}
      {/* Enter in a field approves nothing. */}
      <form ref={element} className="form ask-form" onSubmit={(event) => event.preventDefault()}>
        <FieldList form={form} purpose="arguments" />
      </form>
      <p className="ask-edit-note">
        {edited
          ? "The agent is told what you changed."
          : `You can change ${start.fields.length === 1 ? "this" : "these"} before you allow the call.`}
        {edited && (
          <Button variant="ghost" size="sm" icon={Undo2} onClick={undo}>
            Undo
          </Button>
        )}
      </p>
    </>
  );
}
