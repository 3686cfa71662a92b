import { expect, it } from "vitest";
import { diffLines } from "./diffLines";

const numbered = (patch: string) =>
  diffLines(patch).map(
    ({ kind, oldNumber, newNumber, text }) => `${kind} ${oldNumber ?? "_"} ${newNumber ?? "_"} ${text}`,
  );
const marked = (patch: string) => diffLines(patch).map(({ text, differs }) => differs && text.slice(...differs));

it("numbers both sides from each hunk's header", () => {
  expect(numbered("@@ -1,3 +1,3 @@\n a\n--- b\n+++ c\n\n@@ -9 +12 @@ fn\n-z\n\\ No newline at end of file\n")).toEqual([
    "note _ _ @@ -1,3 +1,3 @@",
    "same 1 1 a",
    "removed 2 _ -- b",
    "added _ 2 ++ c",
    "same 3 3 ",
    "note _ _ @@ -9 +12 @@ fn",
    "removed 9 _ z",
    "note _ _ \\ No newline at end of file",
  ]);
});

it("loses nothing of a malformed patch, and invents no numbers", () => {
  expect(numbered("@@\r\n+a\r\nstray")).toEqual(["note _ _ @@", "added _ _ a", "note _ _ stray"]);
  expect(diffLines("")).toEqual([]);
});

it("marks the whole words that differ in a replaced line", () => {
  expect(marked("-let total = 100;\n+let total = 105;")).toEqual(["100", "105"]);
  expect(marked("-say(😀)\n+say(😁)")).toEqual(["😀", "😁"]);
  expect(marked("-call(a)\n+call(a, a)")).toEqual(["", ", a"]);
  expect(marked("-one\n+two")).toEqual([undefined, undefined]);
  expect(marked("-let a\n+let b\n+let c")).toEqual([undefined, undefined, undefined]);
});
