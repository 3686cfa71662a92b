import type { Chart } from "@sidelight/client";
import { expect, test } from "vitest";
import { csvOf } from "./csv.ts";
import { seeded } from "./seeded.testing.ts";
import { Sheet } from "./sheet.ts";

const unit = { prefix: "", suffix: "" };

function csv(labels: string[], changes: Partial<Chart> = {}) {
  const rows = labels.map((_, row) => row);
  const x = { field: "name", title: "", scale: "category" as const, values: rows, labels, unit, zone: "" };
  const series = [{ name: "n", unit, rows, values: rows }];
  return csvOf(new Sheet({ kind: "bar", title: "", stacked: false, yTitle: "", x, series, ...changes }));
}

/** RFC 4180. */
function parse(text: string) {
  const rows: string[][] = [[]];
  for (const [, quoted, plain, end] of text.slice(1).matchAll(/(?:"((?:[^"]|"")*)"|([^",\r\n]*))(,|\r\n)/gy)) {
    rows[rows.length - 1].push(plain ?? quoted.replaceAll('""', '"'));
    if (end !== ",") rows.push([]);
  }
  return rows.slice(0, -1);
}

test("numbers are unrounded, a gap is empty, and the unit is in the heading", () => {
  const series = [
    { name: "cost", unit: { prefix: "$", suffix: "" }, rows: [0, 2], values: [-1234.56789012, 0] },
    { name: "share", unit: { prefix: "", suffix: "%" }, rows: [0, 1], values: [null, 40] },
  ];
  expect(csv(["a", "b", "c"], { series })).toBe(
    "\uFEFFname,cost ($),share (%)\r\na,-1234.56789012,\r\nb,,40\r\nc,0,\r\n",
  );
});

test.each([
  ["=1+1", "'=1+1"],
  ["+441632960000", "'+441632960000"],
  ["-2+3", "'-2+3"],
  ["@SUM(A1)", "'@SUM(A1)"],
  ["＝1+1", "'＝1+1"],
  ["a;=1+1", "a;'=1+1"],
  ["-12.5", "-12.5"],
  ["a=b - c", "a=b - c"],
])("%s is written as %s, as a label, a point's name or a heading", (text, written) => {
  const names = { field: text, values: [text] };
  expect(parse(csv([text], { names, series: [{ name: text, unit, rows: [0], values: [-1] }] }))).toEqual([
    [written, "name", written],
    [written, written, "-1"],
  ]);
});

test("any text comes back whole, and starts no formula whichever separator a spreadsheet uses", () => {
  const letters = [...'=+-@",;\t\r\n aé'];
  for (let seed = 1; seed <= 500; seed++) {
    const random = seeded(seed);
    const label = () => Array.from({ length: 1 + random(6) }, () => letters[random(letters.length)]).join("");
    const labels = Array.from({ length: 1 + random(4) }, label);
    const written = csv(labels);

    const [, ...rows] = parse(written);
    const read = rows.map(([text, ...rest]) => [text.replaceAll("'", ""), ...rest]);
    expect(read, `seed ${seed}`).toEqual(labels.map((text, row) => [text, String(row)]));
    const cells = [...rows.flat(), ...written.split(/[;\t\r\n]/)];
    expect(
      cells.filter((cell) => /^[ "]*[-+=@]/.test(cell)),
      `seed ${seed}`,
    ).toEqual([]);
  }
});
