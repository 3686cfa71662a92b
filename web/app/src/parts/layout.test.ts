import type { RichPart } from "@sidelight/client";
import { expect, it } from "vitest";
import { layOut } from "./layout";

const button = (id: string): RichPart => ({
  kind: "button",
  id,
  label: id,
  action: "",
  style: "secondary",
  repeatable: false,
  pressed: false,
});

it("puts only adjacent buttons in one row", () => {
  const text: RichPart = { kind: "text", text: "or" };
  expect(layOut([button("a"), button("b"), text, button("c")], "")).toEqual([
    { kind: "buttons", buttons: [button("a"), button("b")] },
    text,
    { kind: "buttons", buttons: [button("c")] },
  ]);
});

it("draws an unknown kind as its own text, or else once as the block's", () => {
  const parts = [
    { kind: "map", text: "A map" },
    { kind: "buttons" },
    { kind: "gauge", text: 5 },
  ] as unknown as RichPart[];
  expect(layOut(parts, "All of it")).toEqual([
    { kind: "fallback", text: "A map" },
    { kind: "fallback", text: "All of it" },
  ]);
});
