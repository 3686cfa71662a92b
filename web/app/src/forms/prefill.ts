// A form over values that exist already, and the changes that a person makes to them.

import type { JsonValue } from "@sidelight/client";
import { type FieldTexts, parseForm, textFor } from "./fieldValues";
import type { JsonObject, SchemaField } from "./schemaFields";

export interface Prefilled {
  fields: SchemaField[];
  texts: FieldTexts;
}

/** A person approves what they see, so a value that its control would alter or hide gets a plainer one. */
export function prefill(wanted: SchemaField[], values: JsonObject): Prefilled {
  const given = new Map(Object.entries(values));
  const fields = wanted.map((field): SchemaField => {
    const value = given.get(field.name);
    if (value === undefined || canShow(field, value)) return field;
    const isText = typeof value === "string" && ["email", "uri", "date", "date-time"].includes(field.control);
    return { ...field, control: isText ? "text" : "json", least: undefined, most: undefined };
  });
  return { fields, texts: new Map(fields.map((field) => [field.name, textFor(field, given.get(field.name))])) };
}

export function changedFields(start: Prefilled, texts: FieldTexts): SchemaField[] {
  return start.fields.filter(({ name }) => texts.get(name) !== start.texts.get(name));
}

/** A field that was emptied has no value, and null removes its key. */
export function patchOf(changed: SchemaField[], values: JsonObject): JsonObject {
  return { ...Object.fromEntries(changed.map(({ name }) => [name, null])), ...values };
}

function canShow(field: SchemaField, value: JsonValue): boolean {
  if (field.control === "text") return typeof value === "string";
  const text = textFor(field, value);
  // An input drops line breaks, and a date input shows nothing of a day that does not exist.
  if (text.includes("\n") || (field.control === "date" && new Date(text).toJSON()?.slice(0, 10) !== text)) return false;
  const { values } = parseForm([{ ...field, least: undefined, most: undefined }], new Map([[field.name, text]]));
  return JSON.stringify(values[field.name]) === JSON.stringify(value);
}
