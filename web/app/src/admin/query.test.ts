import { expect, it } from "vitest";
import { adminPath, dateOf, filterOf, isBackwards, readQuery } from "./query";

it("keeps filters in the address, and leaves out the empty ones", () => {
  const path = adminPath("audit", { q: "a&b=c #1", person: "", agent: undefined });
  expect(readQuery(path.slice("admin/audit".length))).toEqual({ q: "a&b=c #1" });
  expect(adminPath("audit", { q: "" })).toBe("admin/audit");
});

it("includes the whole of the last day", () => {
  const day = { from: "2026-03-31", to: "2026-03-31" };
  expect(filterOf(day)).toEqual({ from: new Date(2026, 2, 31).getTime(), to: new Date(2026, 3, 1).getTime() });
  expect(dateOf(new Date(2026, 2, 31, 23, 59).getTime())).toBe("2026-03-31");
  expect([isBackwards(day), isBackwards({ ...day, to: "2026-03-30" })]).toEqual([false, true]);
});

it("takes a thread's id or its address", () => {
  for (const thread of [" thr_1 ", "https://chat.example.com/chat/threads/thr_1?a=b"])
    expect(filterOf({ thread })).toEqual({ threadId: "thr_1" });
});

it("drops what a mangled address holds", () => {
  expect(filterOf(readQuery("?action=constructor&from=2026-13-45&to=1&q=+"))).toEqual({});
});
