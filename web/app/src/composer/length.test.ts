import { expect, it } from "vitest";
import { excessOver } from "./length";

it("counts a character outside the basic plane once", () => {
  expect([excessOver(3, "abc"), excessOver(3, "𝒜𝒜𝒜"), excessOver(3, "𝒜𝒜𝒜ab")]).toEqual([0, 0, 2]);
});
