import { expect, test } from "vitest";
import { seeded } from "../../../frames/src/charts/seeded.testing.ts";
import { parseKey } from "./keys.ts";

test.each([
  ["return", { key: "Enter", keyCode: 13, text: "\r" }],
  ["Space", { key: " ", code: "Space", text: " " }],
  ["down", { key: "ArrowDown", keyCode: 40, text: "" }],
  ["Control+a", { key: "a", code: "KeyA", ctrlKey: true, text: "" }],
  ["Shift+a", { key: "A", shiftKey: true, text: "A" }],
  ["Control++", { key: "+", ctrlKey: true }],
  ["é", { key: "é", text: "é" }],
])("%s is a key", (name, stroke) => {
  expect(parseKey(name)).toMatchObject(stroke);
});

test.each(["", "\n", "\r", "hello", "Hyper+a", "Control+", "Paste", "constructor"])("%j is not a key", (name) => {
  expect(() => parseKey(name)).toThrow("A key is one character");
});

test("pasting is refused however it is written", () => {
  for (let seed = 1; seed <= 200; seed++) {
    const random = seeded(seed);
    const paste = ["control+v", "ctrl+v", "meta+v", "cmd+v", "command+v", "shift+insert"][random(6)];
    const written = ["", "shift+", "alt+"][random(3)] + paste;
    const name = written.replace(/./g, (letter) => (random(2) ? letter.toUpperCase() : letter));
    expect(() => parseKey(name), name).toThrow("clipboard");
  }
});
