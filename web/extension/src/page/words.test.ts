import { expect, test } from "vitest";
import { seeded } from "../../../frames/src/charts/seeded.testing.ts";
import riskyWords from "../riskyWords.json";
import { isWordless, soundsRisky } from "./words.ts";

test.each([
  "Pay now",
  "btnSendMail",
  "DELETED",
  "Jetzt kaufen",
  "Удалить",
  "注文を確定する",
  "Send…",
  "💳Pay",
  "De\u00adlete",
  "Ｂｕｙ",
])("%s is risky", (text) => expect(soundsRisky(text)).toBe(true));

test.each(["Show the payroll", "border", "View orders", "Postcode", ""])("%j is not risky", (text) => {
  expect(soundsRisky(text)).toBe(false);
});

test("every listed word is found, whatever stands around it", () => {
  const random = seeded(1);
  const gap = (): string => [" ", "-", "_", "\n", "\u00a0", "«", "→"][random(7)];
  for (const word of [...riskyWords.words, ...riskyWords.fragments]) {
    expect(soundsRisky(`now${gap()}${word.replaceAll(" ", gap())}${gap()}please`), word).toBe(true);
  }
});

test("a picture is not a name", () => {
  expect(["", " ", "🗑️", "×", "\uf1f8"].filter(isWordless)).toHaveLength(5);
  expect(["OK", "+", "2", "次"].filter(isWordless)).toEqual([]);
});
