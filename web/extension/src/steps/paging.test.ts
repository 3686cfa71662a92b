import { expect, test } from "vitest";
import { seeded } from "../../../frames/src/charts/seeded.testing.ts";
import { pageOf, splitPages } from "./paging.ts";

test("pages lose nothing, keep their size and whole characters, and do not depend on what follows", () => {
  for (let seed = 1; seed <= 300; seed++) {
    const random = seeded(seed);
    const size = 10 + random(60);
    const text = Array.from({ length: random(200) }, () => ["word", " ", "\n", "😀😀", "x".repeat(90)][random(5)]).join(
      "",
    );
    const pages = splitPages(text, size);
    expect(pages.join("")).toBe(text);
    expect(pages.filter((page) => page.length > size || /\p{Cs}/u.test(page))).toEqual([]);
    const page = random(pages.length);
    expect(splitPages(text.slice(0, (page + 1) * size + 1), size)[page]).toBe(pages[page]);
  }
});

test("the last line says what follows", () => {
  const text = "one two\nthree four\nfive";
  expect(pageOf(text, "whole", 1, 12, "ask.")).toBe("one two\n[Page 1. More follows: ask.]");
  expect(pageOf(text, "whole", 3, 12, "ask.")).toBe("five\n[Page 3, the last.]");
  expect(pageOf(text, "enough", 3, 12, "ask.")).toContain("More follows");
  expect(pageOf(text, "tooLarge", 3, 12, "ask.")).toContain("too large");
  expect(pageOf(text, "whole", 1, 99, "ask.")).toBe(text);
  expect(() => pageOf(text, "whole", 4, 12, "ask.")).toThrow("The last is 3");
});
