import type { Span } from "@sidelight/client";
import { type Query, spanOf } from "./query";

/** The first is the server's own, which has no name in the address. */
export function periodChoices(hasCredits: boolean): [string, string][] {
  return [
    ["", hasCredits ? "This budget period" : "This month"],
    ["today", "Today"],
    ["7-days", "Last 7 days"],
    ["30-days", "Last 30 days"],
    ["last-month", "Last month"],
    ["dates", "Choose dates…"],
  ];
}

export function spanOfPeriod(query: Query, now: Date): Span {
  const [year, month, day] = [now.getFullYear(), now.getMonth(), now.getDate()];
  const lastDays = (count: number): Span => ({ from: new Date(year, month, day - count + 1).getTime() });
  switch (query.period) {
    case "today":
      return lastDays(1);
    case "7-days":
      return lastDays(7);
    case "30-days":
      return lastDays(30);
    case "last-month":
      return { from: new Date(year, month - 1).getTime(), to: new Date(year, month).getTime() };
    case "dates":
      return spanOf(query);
    default:
      return {};
  }
}
