import type { JsonValue } from "@sidelight/client";
import { expect, it } from "vitest";
import { readBlock } from "./resultBlocks";

it.each<[JsonValue, object]>([
  [
    { type: "image", mimeType: "Image/SVG+xml,<svg/>;a=b", data: "AA==" },
    { name: "image.svg", mimeType: "image/svg+xml" },
  ],
  [
    { type: "audio", data: "AA==" },
    { name: "audio", mimeType: undefined },
  ],
  [
    { type: "resource", resource: { uri: "file:///a/my%20notes.md?v=1", text: "" } },
    { name: "my notes.md", text: "" },
  ],
  [
    { type: "resource", resource: { uri: "db://rows/100%", blob: "AA==" } },
    { name: "100%", base64: "AA==" },
  ],
  [
    { type: "resource_link", uri: "a://b", name: "b", title: "The B" },
    { kind: "link", name: "The B" },
  ],
])("reads %j", (block, expected) => {
  expect(readBlock(block)).toMatchObject(expected);
});

it.each<JsonValue>([
  null,
  7,
  { type: "text", text: { a: 1 } },
  { type: "resource", resource: 1 },
  { type: "hologram" },
])("shows %j as JSON", (block) => {
  expect(readBlock(block)).toEqual({ kind: "text", text: JSON.stringify(block, null, 2) });
});
