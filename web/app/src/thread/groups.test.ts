import type { Message } from "@sidelight/client";
import { expect, it } from "vitest";
import { groupsOf, type Numbered, renumber } from "./groups";

const range = (from: number, to: number) =>
  Array.from({ length: to - from }, (_, index) => ({ id: String(from + index) }) as Message);

it("keeps each message in its group as pages come and go at either end", () => {
  const homes = new Map<string, number>();
  let numbered: Numbered = { messages: range(500, 537), first: 0 };
  for (const messages of [range(500, 537), range(423, 537), range(423, 660), range(423, 510), range(490, 700)]) {
    numbered = renumber(numbered, messages);
    const groups = groupsOf(numbered);
    expect(groups.flatMap((group) => group.messages)).toEqual(messages);
    for (const group of groups) {
      for (const { id } of group.messages) {
        expect(homes.get(id) ?? group.key).toBe(group.key);
        homes.set(id, group.key);
      }
    }
  }
  expect(new Set(homes.values()).size).toBe(6);
});
