import { expect, it } from "vitest";
import { fieldsOf, parseArguments, parseForm } from "./schemaForm";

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

it("picks a control for each property, required ones first", () => {
  expect(fields.map(({ name, control }) => `${name}:${control}`).join(" ")).toBe(
    "title:text height:integer ratio:number size:choice open:choice tags:json either:json",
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
    "title",
    "height",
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
