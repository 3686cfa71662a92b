import type { JsonValue } from "@sidelight/client";
import { type KeyboardEvent, type ReactNode, useId } from "react";
import { type ControlProps, Field, FieldHelp } from "../ui/Field";
import { isComposing } from "../ui/keys";
import { boundsOf } from "./fieldValues";
import "./forms.css";
import { displayText, type SchemaField } from "./schemaFields";
import type { Fields } from "./useFields";

interface FieldListProps {
  form: Fields;
  /** A call's `arguments` go by their real names, and each can be left unset. `answers` go by their titles. */
  purpose: "arguments" | "answers";
}

export function FieldList({ form, purpose }: FieldListProps): ReactNode {
  return form.fields.map((field) => {
    const label = purpose === "answers" ? (field.title ?? field.name) : field.name;
    const entry = {
      field,
      text: form.texts.get(field.name) ?? "",
      onChange: (text: string) => form.edit(field.name, text),
    };
    const note = [field.control === "json" && "JSON", !field.required && "Optional", boundsOf(field)]
      .filter(Boolean)
      .join(" · ");
    const problem = form.problems.get(field.name);
    if (field.control === "boolean" && purpose === "answers") return <Tick key={field.name} label={label} {...entry} />;
    if (field.control === "choices")
      return <Ticks key={field.name} label={label} note={note} problem={problem} {...entry} />;
    return (
      <Field key={field.name} label={label} note={note} hint={field.description} problem={problem}>
        {(control) => <Control control={control} enterSubmits={purpose === "answers"} {...entry} />}
      </Field>
    );
  });
}

interface Entry {
  field: SchemaField;
  text: string;
  onChange: (text: string) => void;
}

function Control(props: Entry & { control: ControlProps; enterSubmits: boolean }): ReactNode {
  const { control, enterSubmits, field, text, onChange } = props;
  const shared = {
    ...control,
    value: text,
    "aria-required": field.required,
    onChange: (event: { target: { value: string } }) => onChange(event.target.value),
  };
  const fallback = field.choices.find(({ value }) => value === field.default)?.label ?? field.default;
  const placeholder = fallback === undefined ? undefined : displayText(fallback);
  switch (field.control) {
    case "boolean":
    case "choice":
      return (
        <select {...shared}>
          <option value="">{field.required ? "Choose…" : placeholder ? `Default (${placeholder})` : "Not set"}</option>
          {field.choices.map(({ value, label }, index) => (
            <option key={index} value={JSON.stringify(value)}>
              {label}
            </option>
          ))}
        </select>
      );
    case "date":
      return <input {...shared} type="date" />;
    case "date-time":
      return <input {...shared} type="datetime-local" />;
    case "email":
      return (
        <input {...shared} inputMode="email" autoCapitalize="off" placeholder={placeholder ?? "name@example.com"} />
      );
    case "uri":
      return <input {...shared} inputMode="url" autoCapitalize="off" placeholder={placeholder ?? "https://"} />;
    case "number":
    case "integer":
      return <input {...shared} autoComplete="off" placeholder={placeholder} />;
    case "text":
      return (
        <textarea
          {...shared}
          rows={1}
          spellCheck={false}
          placeholder={placeholder}
          onKeyDown={enterSubmits ? submitOnEnter : undefined}
        />
      );
    default:
      return <textarea {...shared} className="input input-code" spellCheck={false} placeholder={placeholder} />;
  }
}

function submitOnEnter(event: KeyboardEvent<HTMLTextAreaElement>): void {
  if (event.key !== "Enter" || event.shiftKey || isComposing(event.nativeEvent)) return;
  event.preventDefault();
  event.currentTarget.form?.requestSubmit();
}

function Tick({ label, field, text, onChange }: Entry & { label: string }): ReactNode {
  const helpId = useId();
  return (
    <div className="tick-field">
      <label className="tick">
        <input
          type="checkbox"
          checked={text === "true"}
          aria-describedby={field.description && helpId}
          onChange={(event) => onChange(String(event.target.checked))}
        />
        {label}
      </label>
      <FieldHelp id={helpId} hint={field.description} />
    </div>
  );
}

function Ticks(props: Entry & { label: string; note: string; problem: string | undefined }): ReactNode {
  const { label, note, problem, field, text, onChange } = props;
  const id = useId();
  const chosen = new Set((JSON.parse(text || "[]") as JsonValue[]).map((value) => JSON.stringify(value)));
  const isChosen = (value: JsonValue): boolean => chosen.has(JSON.stringify(value));

  function toggle(toggled: JsonValue): void {
    const values = field.choices.map(({ value }) => value).filter((value) => isChosen(value) !== (value === toggled));
    // Left out, a list that has a default would come back as that default.
    onChange(values.length > 0 || field.default !== undefined ? JSON.stringify(values) : "");
  }

  return (
    <div className="field" role="group" aria-labelledby={id} aria-describedby={`${id}-help`}>
      <div className="field-heading">
        <label id={id}>{label}</label>
        {note && <span>{note}</span>}
      </div>
      <div className="ticks">
        {field.choices.map(({ value, label }, index) => (
          <label key={index} className="tick">
            <input
              type="checkbox"
              checked={isChosen(value)}
              aria-invalid={problem ? true : undefined}
              onChange={() => toggle(value)}
            />
            {label}
          </label>
        ))}
      </div>
      <FieldHelp id={`${id}-help`} hint={field.description} problem={problem} />
    </div>
  );
}
