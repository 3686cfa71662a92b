import { useState } from "react";
import { type FieldTexts, parseForm } from "./fieldValues";
import type { JsonObject, SchemaField } from "./schemaFields";

export interface Fields {
  fields: SchemaField[];
  texts: FieldTexts;
  problems: ReadonlyMap<string, string>;
  edit: (name: string, text: string) => void;
  /**
   * The values of all fields, or of `only` some. If there are problems it gives undefined, the fields show them, and
   * the first takes the focus.
   */
  read: (form: HTMLFormElement, only?: SchemaField[]) => JsonObject | undefined;
}

export function useFields(fields: SchemaField[], initial: FieldTexts = new Map()): Fields {
  const [texts, setTexts] = useState(initial);
  const [problems, setProblems] = useState<ReadonlyMap<string, string>>(new Map());

  function edit(name: string, text: string): void {
    setTexts((old) => new Map(old).set(name, text));
    setProblems((old) => new Map([...old].filter(([other]) => other !== name)));
  }

  function read(form: HTMLFormElement, only = fields): JsonObject | undefined {
    const parsed = parseForm(only, texts);
    setProblems(parsed.problems);
    if (parsed.problems.size === 0) return parsed.values;
    requestAnimationFrame(() => form.querySelector<HTMLElement>("[aria-invalid]")?.focus());
    return undefined;
  }

  return { fields, texts, problems, edit, read };
}
