import { expect, test } from "vitest";
import { seeded } from "../../../frames/src/charts/seeded.testing.ts";
import { maskAcross, maskCards, passesLuhn } from "./cards.ts";
import { brief } from "./words.ts";

/** Its groups of digits. */
function makeCard(random: (below: number) => number): string[] {
  const sizes = [[4, 4, 4, 4], [4, 6, 5], [4, 4, 4, 1], [4, 4, 4, 4, 3], [16]][random(5)];
  const length = sizes.reduce((sum, size) => sum + size);
  const start = String(3 + random(4)) + Array.from({ length: length - 2 }, () => random(10)).join("");
  const digits = [...([..."0123456789"].map((check) => start + check).find(passesLuhn) ?? "")];
  return sizes.map((size) => digits.splice(0, size).join(""));
}

test("published test numbers are masked, and other numbers are not", () => {
  for (const card of [
    "4242424242424242",
    "3782 822463 10005",
    "5555-5555-5555-4444",
    "2223\u00a00031\u00a02200\u00a03222",
  ]) {
    expect(maskCards(`Pay ${card}, 12/30`)).toBe("Pay [card number], 12/30");
  }
  for (const text of [
    "4242 4242 4242 4241",
    "1700000000004",
    "2019 2020 2021 2022",
    "4 2 4 2 4 2 4 2 4 2 4 2 4 2 4 2",
  ]) {
    expect(maskCards(text)).toBe(text);
  }
});

test("no digit of a card is left, among other numbers, across texts or at a cut", () => {
  for (let seed = 1; seed <= 500; seed++) {
    const random = seeded(seed);
    const groups = makeCard(random);
    const card = groups.join([" ", "-", "\n  ", ""][random(4)]);
    const [before, after] = [String(random(10_000)), String(random(10_000))];
    const left = maskCards(`x ${before} ${card} ${after} y`).replace(/\[card number\]|\s/g, "");
    expect(left, card).toMatch(new RegExp(`^x(${before})?(${after})?y$`));
    expect(maskAcross(["Card:", ...groups, "ok"]).join("")).toMatch(/^Card:(\[card number\])+ok$/);
    expect(brief(`Card ${card}`, 6 + random(20))).not.toMatch(/\d/);
  }
});
