// Between values and the text of their fields. A choice's text is its JSON.
// It catches the slips that it can name by field; the server validates the whole.

import type { JsonValue } from "@sidelight/client";
import { displayText, isObject, type JsonObject, type SchemaField } from "./schemaFields";

export type FieldTexts = ReadonlyMap<string, string>;

export interface ParsedForm {
  values: JsonObject;
  /** By field name. */
  problems: Map<string, string>;
}

type Parsed = { value: JsonValue } | { problem: string };

/** An empty field is left out. */
export function parseForm(fields: SchemaField[], texts: FieldTexts): ParsedForm {
  const entries: [string, JsonValue][] = [];
  const problems = new Map<string, string>();
  for (const field of fields) {
    const text = texts.get(field.name) || (field.control === "choices" && field.required ? "[]" : "");
    if ((field.control === "text" ? text : text.trim()) === "") {
      if (field.required) problems.set(field.name, "This is required.");
      continue;
    }
    const parsed = parseField(field, text);
    if ("problem" in parsed) problems.set(field.name, parsed.problem);
    else if (isOutOfBounds(field, parsed.value)) problems.set(field.name, `${boundsOf(field)}.`);
    else entries.push([field.name, parsed.value]);
  }
  return { values: Object.fromEntries(entries), problems };
}

export function parseArguments(text: string): { value: JsonObject } | { problem: string } {
  const parsed = parseJson(text);
  if ("problem" in parsed) return parsed;
  return isObject(parsed.value) ? { value: parsed.value } : { problem: "Enter a JSON object, in curly braces." };
}

/** Each field's default, where its control can show it. A question's tick box has no third state, so it starts as No. */
export function defaultTexts(fields: SchemaField[]): FieldTexts {
  return new Map(fields.map((field) => [field.name, defaultText(field)]));
}

/** The field's bounds as an instruction, if it has any. */
export function boundsOf({ control, least, most }: SchemaField): string | undefined {
  const counts = control === "text" || control === "choices";
  const floor = counts && least === 0 ? undefined : least;
  let range = floor === most ? `${most}` : `${floor} to ${most}`;
  if (floor === undefined && most === undefined) return undefined;
  if (floor === undefined) range = `at most ${most}`;
  if (most === undefined) range = `at least ${floor}`;
  if (control === "text") return `Enter ${range} ${(most ?? floor) === 1 ? "character" : "characters"}`;
  return `${control === "choices" ? "Choose" : "Enter"} ${range}`;
}

function defaultText(field: SchemaField): string {
  return field.control === "boolean" ? String(field.default === true) : textFor(field, field.default);
}

/** As much of a value as the field's control can show. */
export function textFor({ control, choices }: SchemaField, value: JsonValue | undefined): string {
  if (value === undefined) return "";
  const offered = choices.map((choice) => choice.value);
  switch (control) {
    case "boolean":
    case "choice":
      return offered.includes(value) ? JSON.stringify(value) : "";
    case "choices":
      return JSON.stringify(offered.filter((choice) => [value].flat().includes(choice)));
    case "json":
      return JSON.stringify(value);
    case "date-time":
      return localTime(new Date(displayText(value)));
    default:
      return displayText(value);
  }
}

/** As a `datetime-local` input holds it. */
function localTime(moment: Date): string {
  const shifted = new Date(moment.getTime() - moment.getTimezoneOffset() * 60_000);
  return Number.isNaN(shifted.getTime()) ? "" : shifted.toISOString().replace(/(:00)?\.\d+Z$/, "");
}

function parseField({ control }: SchemaField, text: string): Parsed {
  switch (control) {
    case "text":
      return { value: text };
    case "email":
    case "uri":
    case "date":
      return { value: text.trim() };
    case "date-time":
      return Number.isNaN(Date.parse(text))
        ? { problem: "Enter a date and a time." }
        : { value: new Date(text).toISOString().replace(".000Z", "Z") };
    case "integer":
      return Number.isSafeInteger(Number(text)) ? { value: Number(text) } : { problem: "Enter a whole number." };
    case "number":
      return Number.isFinite(Number(text)) ? { value: Number(text) } : { problem: "Enter a number, such as 2.5." };
    default:
      return parseJson(text);
  }
}

function isOutOfBounds({ least = -Infinity, most = Infinity }: SchemaField, value: JsonValue): boolean {
  const size = typeof value === "string" || Array.isArray(value) ? [...value].length : value;
  return typeof size === "number" && (size < least || size > most);
}

function parseJson(text: string): Parsed {
  try {
    return { value: JSON.parse(text) as JsonValue };
  } catch (error) {
    return { problem: `This is not valid JSON. ${(error as SyntaxError).message}` };
  }
}
