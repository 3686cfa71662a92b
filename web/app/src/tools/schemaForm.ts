// Turns a tool's JSON Schema into form fields, and their text back into arguments.
// It checks only what it needs to build the JSON; the server validates the call.

import type { JsonValue } from "@sidelight/client";

export type JsonObject = Record<string, JsonValue>;

export interface SchemaField {
  name: string;
  required: boolean;
  description: string | undefined;
  /** `json` takes whatever no simpler control can express. */
  control: "text" | "number" | "integer" | "choice" | "json";
  /** For `choice`, whose text is the JSON of one of these. */
  choices: JsonValue[];
  /** The schema's default, as text. */
  placeholder: string | undefined;
}

export type FieldTexts = ReadonlyMap<string, string>;

export interface ParsedForm {
  values: JsonObject;
  /** By field name. */
  problems: Map<string, string>;
}

/** Required fields first. Undefined if the arguments are not a fixed set of names. */
export function fieldsOf(schema: JsonObject): SchemaField[] | undefined {
  if (!isObject(schema.properties)) {
    const open = ["oneOf", "anyOf", "allOf", "$ref", "patternProperties", "additionalProperties"];
    return open.some((keyword) => schema[keyword]) ? undefined : [];
  }
  const required = Array.isArray(schema.required) ? schema.required : [];
  return Object.entries(schema.properties)
    .map(([name, property]) => fieldOf(name, simplify(property, schema), required.includes(name)))
    .sort((left, right) => Number(right.required) - Number(left.required));
}

/** An empty field is left out of the arguments. */
export function parseForm(fields: SchemaField[], texts: FieldTexts): ParsedForm {
  const entries: [string, JsonValue][] = [];
  const problems = new Map<string, string>();
  for (const field of fields) {
    const text = texts.get(field.name) ?? "";
    if ((field.control === "text" ? text : text.trim()) === "") {
      if (field.required) problems.set(field.name, "This is required.");
      continue;
    }
    const parsed = parseField(field, text);
    if ("value" in parsed) entries.push([field.name, parsed.value]);
    else problems.set(field.name, parsed.problem);
  }
  return { values: Object.fromEntries(entries), problems };
}

export function parseArguments(text: string): { value: JsonObject } | { problem: string } {
  const parsed = parseJson(text);
  if ("problem" in parsed) return parsed;
  return isObject(parsed.value) ? { value: parsed.value } : { problem: "Enter a JSON object, in curly braces." };
}

export function displayText(value: JsonValue): string {
  return typeof value === "string" ? value : JSON.stringify(value);
}

function fieldOf(name: string, schema: JsonObject, required: boolean): SchemaField {
  const types = [schema.type].flat().filter((type) => type !== "null");
  const type = types.length === 1 ? types[0] : undefined;
  const choices = Array.isArray(schema.enum) ? schema.enum : type === "boolean" ? [true, false] : [];
  let control: SchemaField["control"] = "json";
  if (choices.length > 0) control = "choice";
  else if (type === "string") control = "text";
  else if (type === "number" || type === "integer") control = type;
  return {
    name,
    required,
    control,
    choices,
    description: typeof schema.description === "string" ? schema.description : undefined,
    placeholder: schema.default === undefined || schema.default === null ? undefined : displayText(schema.default),
  };
}

/** Looks through the two wrappers that schema generators put around a plain type: "or null", and a local reference. */
function simplify(property: JsonValue, root: JsonObject): JsonObject {
  if (!isObject(property)) return {};
  const union = property.anyOf ?? property.oneOf;
  const branches = Array.isArray(union) ? union.filter(isObject).filter((branch) => branch.type !== "null") : [];
  const schema = branches.length === 1 ? { ...branches[0], ...property } : property;
  if (typeof schema.$ref !== "string" || !schema.$ref.startsWith("#/")) return schema;
  const steps = schema.$ref.split("/").slice(1);
  const target = steps.reduce<JsonValue | undefined>((node, step) => (isObject(node) ? node[step] : undefined), root);
  return isObject(target) ? { ...target, ...schema } : schema;
}

type Parsed = { value: JsonValue } | { problem: string };

function parseField({ control }: SchemaField, text: string): Parsed {
  if (control === "text") return { value: text };
  if (control === "choice" || control === "json") return parseJson(text);
  const value = Number(text);
  if (control === "integer") return Number.isSafeInteger(value) ? { value } : { problem: "Enter a whole number." };
  return Number.isFinite(value) ? { value } : { problem: "Enter a number." };
}

function parseJson(text: string): Parsed {
  try {
    return { value: JSON.parse(text) as JsonValue };
  } catch (error) {
    return { problem: `This is not valid JSON. ${(error as SyntaxError).message}` };
  }
}

function isObject(value: JsonValue | undefined): value is JsonObject {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}
