import { expect, it } from "vitest";
import { Sentences } from "./Sentences";
import { isEcho, isNoise, isVerdict } from "./transcripts";

const CODE = "The code is in the thread.";
const CASES: [string, string[]][] = [
  ["It is 3.14, or so. Really? Yes!", ["It is 3.14, or so.", "Really?", "Yes!"]],
  [
    "Dr. J. Doe comes at 9 a.m. on Monday, e.g. by bus. Good.",
    ["Dr. J. Doe comes at 9 a.m. on Monday, e.g. by bus.", "Good."],
  ],
  ['**Done.** It said "stop." Then _left_.', ["Done.", 'It said "stop."', "Then left."]],
  ["# Plan\n\n1. Mix it. Wait.\n- [x] Bake\n> Quoted\n\n---\n", ["Plan", "Mix it.", "Wait.", "Bake", "Quoted"]],
  ["Run:\n```sh\necho Hi. There.\n~~~\n```\nThen:\n  ````\n```\nNo.\n````\nDone", ["Run:", CODE, "Then:", "Done"]],
  ["| A. B | C |\n|---|---|\n| 1. Two | 3 |\nAfter.", ["The table is in the thread.", "After."]],
  ["$$\nx. y\n$$\n\\[ z. w \\]\nSo.", ["The formula is in the thread.", "So."]],
  [
    "See [the docs. Part 2](https://example.com/a_(b)) or https://example.com/x?y=1. Bye",
    ["See the docs. Part 2 or.", "Bye"],
  ],
  ["Call `a. b` in `my_file.ts` ![a cat](cat.png) 🎉 for 2 * 3.", ["Call a. b in my file.ts for 2 × 3."]],
  ["你好。今天很好！", ["你好。", "今天很好！"]],
  [`${"word ".repeat(100)}end`, ["word ".repeat(80).trim(), `${"word ".repeat(20)}end`]],
];

it.each(CASES)("makes %j speakable, however it is cut", (markdown, expected) => {
  for (let seed = 1; seed <= 30; seed++) {
    let state = seed;
    const sentences = new Sentences();
    const found: string[] = [];
    for (let at = 0; at < markdown.length;) {
      const length = 1 + ((state = (state * 48271) % 2147483647) % seed ** 2);
      found.push(...sentences.push(markdown.slice(at, (at += length))));
    }
    expect([...found, ...sentences.end()], `seed ${seed}`).toEqual(expected);
  }
});

it("gives a sentence as soon as it is sure of its end", () => {
  const sentences = new Sentences();
  expect(sentences.push("It costs 3.")).toEqual([]);
  expect(sentences.push("50.")).toEqual([]);
  expect(sentences.push(" Th")).toEqual(["It costs 3.50."]);
});

it("tells words from noise, an echo and a bare verdict", () => {
  expect(["", " ...", "[Coughs]", "(sighs) Hmm.", "you", "♪"].filter((text) => !isNoise(text))).toEqual([]);
  expect(["No.", "Um, stop", "7", "好", "Thank you."].filter(isNoise)).toEqual([]);
  expect(isEcho("capital of France is", "The capital of France is Paris.")).toBe(true);
  expect(isEcho("The red one.", "Do you want the red one?")).toBe(false);
  expect([isVerdict("Yes, go ahead."), isVerdict("Yes, and book a table.")]).toEqual([true, false]);
});
