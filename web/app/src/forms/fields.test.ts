import { expect, it } from "vitest";
import { defaultTexts, parseArguments, parseForm } from "./fieldValues";
import { fieldsOf, type JsonObject } from "./schemaFields";

const fields =
  fieldsOf({
    type: "object",
    required: ["title"],
    $defs: { Size: { enum: ["small", 2] } },
    properties: {
      height: { type: ["integer", "null"] },
      title: { type: "string" },
      ratio: { anyOf: [{ type: "number" }, { type: "null" }] },
      size: { $ref: "#/$defs/Size" },
      open: { type: "boolean" },
      tags: { type: "array" },
      either: { type: ["string", "number"] },
    },
  }) ?? [];

const parse = (texts: Record<string, string>) => parseForm(fields, new Map(Object.entries(texts)));

it("picks a control for each property", () => {
  expect(fields.map(({ name, control }) => `${name}:${control}`).join(" ")).toBe(
    "height:integer title:text ratio:number size:choice open:boolean tags:json either:json",
  );
});

it("gives each value its type, and leaves empty fields out", () => {
  const { values, problems } = parse({
    title: " 7 ",
    height: "0",
    ratio: " ",
    size: "2",
    open: "false",
    tags: '["a"]',
  });
  expect(values).toEqual({ title: " 7 ", height: 0, size: 2, open: false, tags: ["a"] });
  expect(problems.size).toBe(0);
});

it("names each field that it cannot read", () => {
  expect([...parse({ height: "1.5", ratio: "many", tags: "[" }).problems.keys()]).toEqual([
    "height",
    "title",
    "ratio",
    "tags",
  ]);
});

it("falls back to JSON where the names are not fixed", () => {
  expect(fieldsOf({ type: "object", oneOf: [] })).toBeUndefined();
  expect(fieldsOf({ type: "object", additionalProperties: false })).toEqual([]);
  expect(parseArguments('{"a": 1}')).toEqual({ value: { a: 1 } });
  expect(parseArguments("[]")).toHaveProperty("problem");
});

const only = (property: JsonObject, required: string[] = []) =>
  fieldsOf({ properties: { x: property }, required }) ?? [];
const TITLED = [
  { const: "s", title: "Small" },
  { const: "l", title: "Large" },
];
const TAGS = { type: "array", items: { enum: ["a", "b", "c"] } };

it.each<[JsonObject, string, string[]]>([
  [{ type: "string", enum: ["s", "l"] }, "choice", ["s", "l"]],
  [{ type: "string", enum: ["s", "l"], enumNames: ["Small"] }, "choice", ["Small", "l"]],
  [{ type: "string", oneOf: TITLED }, "choice", ["Small", "Large"]],
  [{ type: "string", oneOf: TITLED.slice(1) }, "choice", ["Large"]],
  [{ type: "array", items: { anyOf: TITLED } }, "choices", ["Small", "Large"]],
  [TAGS, "choices", ["a", "b", "c"]],
  [{ anyOf: [...TITLED, { type: "number" }] }, "json", []],
  [{ type: "string", format: "date" }, "date", []],
  [{ type: "string", format: "color" }, "text", []],
])("reads %j", (property, control, labels) => {
  const [field] = only(property);
  expect([field?.control, field?.choices.map(({ label }) => label)]).toEqual([control, labels]);
});

it.each<JsonObject>([
  { type: "string", default: "Ada" },
  { type: "integer", default: 0 },
  { type: "boolean", default: true },
  { type: "string", oneOf: TITLED, default: "l" },
  { ...TAGS, default: ["a", "c"] },
  { type: "string", format: "date", default: "2031-02-03" },
  { type: "string", format: "date-time", default: "2031-07-03T04:05:06Z" },
  { type: "string", format: "date-time", default: "2031-01-03T04:00:00Z" },
  { type: "object", default: { a: 1 } },
])("gives back the untouched default of %j", (property) => {
  expect(parseForm(only(property), defaultTexts(only(property))).values).toEqual({ x: property.default });
});

it.each<JsonObject>([
  { type: "string", enum: ["a"], default: "b" },
  { type: "string", format: "date-time", default: "soon" },
])("sends no default that its control cannot show: %j", (property) => {
  expect(parseForm(only(property), defaultTexts(only(property)))).toEqual({ values: {}, problems: new Map() });
});

it.each<[JsonObject, string, string | undefined]>([
  [{ type: "integer", minimum: 0, maximum: 9 }, "-1", "Enter 0 to 9."],
  [{ type: "number", maximum: 9 }, "9", undefined],
  [{ type: "string", maxLength: 2 }, "𝒜𝒜", undefined],
  [{ type: "string", minLength: 0, maxLength: 2 }, "abc", "Enter at most 2 characters."],
  [{ ...TAGS, minItems: 1 }, "", "Choose at least 1."],
  [{ ...TAGS, minItems: 2, maxItems: 2 }, '["a"]', "Choose 2."],
  [TAGS, "", undefined],
])("holds a required %j to its bounds, given %j", (property, text, problem) => {
  expect(parseForm(only(property, ["x"]), new Map([["x", text]])).problems.get("x")).toBe(problem);
});
