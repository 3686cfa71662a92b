import type { JsonValue } from "@sidelight/client";
import { expect, it } from "vitest";
import { parseForm } from "./fieldValues";
import { changedFields, patchOf, prefill } from "./prefill";
import { fieldsOf, type JsonObject } from "./schemaFields";

const formOf = (properties: JsonObject, values: JsonObject) => prefill(fieldsOf({ properties }) ?? [], values);

it.each<[JsonObject, JsonValue | undefined, string, string]>([
  [{ type: "string" }, "two\nlines", "text", "two\nlines"],
  [{ type: "string" }, null, "json", "null"],
  [{ type: "boolean", default: true }, undefined, "boolean", ""],
  [{ type: "boolean" }, false, "boolean", "false"],
  [{ type: "integer", maximum: 3 }, 7, "integer", "7"],
  [{ type: "integer" }, "7", "json", '"7"'],
  [{ enum: ["a", "b"] }, "b", "choice", '"b"'],
  [{ enum: ["a", "b"] }, "c", "json", '"c"'],
  [{ type: "array", items: { enum: ["a", "b"] } }, ["b", "a"], "json", '["b","a"]'],
  [{ type: "string", format: "date" }, "2026-02-03", "date", "2026-02-03"],
  [{ type: "string", format: "date" }, "2026-02-31", "text", "2026-02-31"],
  [{ type: "string", format: "date-time" }, "2026-02-03T10:00:00+09:00", "text", "2026-02-03T10:00:00+09:00"],
  [{ type: "string", format: "email" }, "a@b.c\nd@e.f", "text", "a@b.c\nd@e.f"],
])("shows all of a value: %j with %j", (schema, value, control, text) => {
  const { fields, texts } = formOf({ x: schema }, value === undefined ? {} : { x: value });
  expect([fields[0]?.control, texts.get("x")]).toEqual([control, text]);
});

it("patches only what was changed, and removes what was emptied", () => {
  const text = { type: "string" };
  const start = formOf(
    { kept: text, emptied: text, absent: text, count: { type: "integer" } },
    { kept: "a", emptied: "b", count: 1 },
  );
  expect(changedFields(start, start.texts)).toEqual([]);
  const texts = new Map([...start.texts, ["emptied", ""], ["count", "2"]]);
  const changed = changedFields(start, texts);
  expect(patchOf(changed, parseForm(changed, texts).values)).toEqual({ emptied: null, count: 2 });
});
