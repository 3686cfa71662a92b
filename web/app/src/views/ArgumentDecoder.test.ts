import { expect, test } from "vitest";
import { ArgumentDecoder } from "./ArgumentDecoder";

function decode(chunks: string[]) {
  const fields: Record<string, string> = {};
  const decoder = new ArgumentDecoder((key, piece) => (fields[key] = (fields[key] ?? "") + piece));
  for (const chunk of chunks) decoder.push(chunk);
  return fields;
}

const PIECES = [
  '"',
  "\\",
  "\\u0041",
  "\n",
  "\t",
  "\b",
  "\u0001",
  "/",
  "é",
  "😀",
  "{",
  "}",
  "[",
  ",",
  ":",
  '"html":"',
  "<p>",
  "12",
];

test("gives what JSON.parse gives, wherever the text is split", () => {
  let seed = 1;
  const random = (below: number) =>
    Math.floor(((seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0) / 2 ** 32) * below);
  const text = () => Array.from({ length: 1 + random(12) }, () => PIECES[random(PIECES.length)]).join("");

  for (let round = 0; round < 300; round++) {
    const expected = { title: text(), html: text(), height: String(random(900)) };
    const entries: [string, unknown][] = [
      ["title", expected.title],
      ["html", expected.html],
      ["height", Number(expected.height)],
      ["nested", { html: text(), list: [text(), 5, { title: text() }] }],
      ["url", null],
    ];
    const shuffled = entries.map((entry) => ({ entry, rank: random(100) })).sort((a, b) => a.rank - b.rank);
    let json = JSON.stringify(Object.fromEntries(shuffled.map(({ entry }) => entry)), null, random(3));
    if (random(2))
      json = json.replace(/[\u0080-\uffffh/]/g, (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, "0")}`);

    expect(decode(json.split("")), json).toEqual(expected);
    for (let cut = 0; cut <= json.length; cut++) {
      const whole = decode([json.slice(0, cut), json.slice(cut)]);
      const sofar = decode([json.slice(0, cut)]).html ?? "";
      if (whole.html !== expected.html || whole.title !== expected.title || !expected.html.startsWith(sofar)) {
        expect.fail(`Wrong when cut at ${cut}: ${json}`);
      }
    }
  }
});

test("hands on text as soon as it is written, but no half of an escape", () => {
  expect(decode(['{"html": "<p>caf\\u00'])).toEqual({ html: "<p>caf" });
});
