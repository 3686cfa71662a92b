// Turns a JSON Schema, a tool's or a question's, into form fields.

import type { JsonValue } from "@sidelight/client";

export type JsonObject = Record<string, JsonValue>;

export interface FieldChoice {
  value: JsonValue;
  label: string;
}

export interface SchemaField {
  name: string;
  title: string | undefined;
  required: boolean;
  description: string | undefined;
  /** `json` takes whatever no simpler control can express. */
  control:
    "text" | "email" | "uri" | "date" | "date-time" | "number" | "integer" | "boolean" | "choice" | "choices" | "json";
  /** For `boolean`, `choice` and `choices`. */
  choices: FieldChoice[];
  default: JsonValue | undefined;
  /** The bounds of a number, of a text's length, or of how many are chosen. */
  least: number | undefined;
  most: number | undefined;
}

const FORMATS = ["email", "uri", "date", "date-time"] as const;

const YES_OR_NO = [
  { value: true, label: "Yes" },
  { value: false, label: "No" },
];

const BOUNDS: Partial<Record<SchemaField["control"], [string, string]>> = {
  text: ["minLength", "maxLength"],
  number: ["minimum", "maximum"],
  integer: ["minimum", "maximum"],
  choices: ["minItems", "maxItems"],
};

/** In the schema's order. Undefined if the values are not a fixed set of names. */
export function fieldsOf(schema: JsonObject): SchemaField[] | undefined {
  if (!isObject(schema.properties)) {
    const open = ["oneOf", "anyOf", "allOf", "$ref", "patternProperties", "additionalProperties"];
    return open.some((keyword) => schema[keyword]) ? undefined : [];
  }
  const required = listOf(schema.required);
  return Object.entries(schema.properties).map(([name, property]) =>
    fieldOf(name, simplify(property, schema), required.includes(name), schema),
  );
}

export function displayText(value: JsonValue): string {
  return typeof value === "string" ? value : JSON.stringify(value);
}

export function isObject(value: JsonValue | undefined): value is JsonObject {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

export function textIn(value: JsonValue | undefined): string | undefined {
  return typeof value === "string" && value.trim() !== "" ? value : undefined;
}

function fieldOf(name: string, schema: JsonObject, required: boolean, root: JsonObject): SchemaField {
  const { control, choices = [] } = controlOf(schema, root);
  const [least, most] = (BOUNDS[control] ?? []).map((keyword) => schema[keyword]);
  return {
    name,
    title: textIn(schema.title),
    required,
    description: textIn(schema.description),
    control,
    choices,
    default: schema.default ?? undefined,
    least: boundIn(least),
    most: boundIn(most),
  };
}

function controlOf(schema: JsonObject, root: JsonObject): Pick<SchemaField, "control"> & { choices?: FieldChoice[] } {
  const types = [schema.type].flat().filter((type) => type !== "null");
  const type = types.length === 1 ? types[0] : undefined;
  const choices = choicesOf(type === "array" ? simplify(schema.items, root) : schema);
  if (choices.length > 0) return { control: type === "array" ? "choices" : "choice", choices };
  if (type === "boolean") return { control: type, choices: YES_OR_NO };
  if (type === "string") return { control: FORMATS.find((format) => format === schema.format) ?? "text" };
  return { control: type === "number" || type === "integer" ? type : "json" };
}

/** MCP gives choices their titles in two ways: `enumNames` beside `enum`, or a union of constants. */
function choicesOf(schema: JsonObject): FieldChoice[] {
  const choice = (value: JsonValue, title: JsonValue | undefined): FieldChoice => ({
    value,
    label: textIn(title) ?? displayText(value),
  });
  if (Array.isArray(schema.enum)) return schema.enum.map((value, at) => choice(value, listOf(schema.enumNames)[at]));
  const branches = branchesOf(schema);
  const constants = branches.flatMap((branch) =>
    branch.const === undefined ? [] : choice(branch.const, branch.title),
  );
  return constants.length === branches.length ? constants : [];
}

/** Looks through the two wrappers that schema generators put around a plain type: "or null", and a local reference. */
function simplify(property: JsonValue | undefined, root: JsonObject): JsonObject {
  if (!isObject(property)) return {};
  const [only, ...others] = branchesOf(property);
  const schema = others.length === 0 && only?.const === undefined ? { ...only, ...property } : property;
  if (typeof schema.$ref !== "string" || !schema.$ref.startsWith("#/")) return schema;
  const steps = schema.$ref.split("/").slice(1);
  const target = steps.reduce<JsonValue | undefined>((node, step) => (isObject(node) ? node[step] : undefined), root);
  return isObject(target) ? { ...target, ...schema } : schema;
}

function branchesOf(schema: JsonObject): JsonObject[] {
  return listOf(schema.anyOf ?? schema.oneOf)
    .filter(isObject)
    .filter((branch) => branch.type !== "null");
}

/** Generators give every integer the bounds of its type, which tell a person nothing. */
function boundIn(value: JsonValue | undefined): number | undefined {
  return typeof value === "number" && Math.abs(value) < Number.MAX_SAFE_INTEGER ? value : undefined;
}

function listOf(value: JsonValue | undefined): JsonValue[] {
  return Array.isArray(value) ? value : [];
}
