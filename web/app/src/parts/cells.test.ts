import type { JsonValue } from "@sidelight/client";
import { expect, it } from "vitest";
import { csvOf, isNumeric, sortRows, type Sorting } from "./cells";

const column = (cells: JsonValue[]) => cells.map((cell) => [cell]);
const sorted = (cells: JsonValue[], direction: Sorting["direction"] = "ascending") =>
  sortRows(column(cells), { column: 0, direction }).flat();

it("sorts figures by their value, however they are written", () => {
  expect(sorted(["1,200", 30, "-4.5", "$100", "0.25", ".5", "−10", "12%"])).toEqual([
    "−10",
    "-4.5",
    "0.25",
    ".5",
    "12%",
    30,
    "$100",
    "1,200",
  ]);
  expect(sorted(["file10", "File2", "file1"])).toEqual(["file1", "File2", "file10"]);
});

it("keeps text after numbers, and empty cells last, in both directions", () => {
  const cells = [null, "n/a", 2, "", 10, "-"];
  expect(sorted(cells)).toEqual([2, 10, "-", "n/a", null, ""]);
  expect(sorted(cells, "descending")).toEqual([10, 2, "n/a", "-", null, ""]);
});

it("keeps equal rows in their order, and leaves the given rows alone", () => {
  const rows = [
    [1, "a"],
    [2, "b"],
    [1, "c"],
    [2, "d"],
  ];
  expect(sortRows(rows, { column: 0, direction: "descending" }).map((row) => row[1])).toEqual(["b", "d", "a", "c"]);
  expect(rows[0]).toEqual([1, "a"]);
});

it("takes a column for numeric only if all that it holds is", () => {
  expect(isNumeric(column([1, null, "2,000"]), 0)).toBe(true);
  for (const cells of [[1, "1.2.3"], [null], [true], ["$"], ["2026-01-02"]])
    expect(isNumeric(column(cells), 0)).toBe(false);
});

it("writes CSV in which no text is a formula, and numbers stay numbers", () => {
  const rows = [["=1+1", -5, "-5"], [" @x", "a;+b", 'say "hi", twice'], ["-2+3", null, "a\n=b"], [true]];
  expect(csvOf({ headers: ["=h", "b", "c"], rows }).split("\r\n")).toEqual([
    "'=h,b,c",
    "'=1+1,-5,-5",
    `' @x,"a;'+b","say ""hi"", twice"`,
    `'-2+3,,"a\n'=b"`,
    "true,,",
    "",
  ]);
});
