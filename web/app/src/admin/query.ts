import type { AuditAction, AuditFilter, Span } from "@sidelight/client";
import { ACTION_LABELS } from "./auditWords";

/** What a page keeps in its address. Dates are `YYYY-MM-DD` in the reader's time zone, and both are included. */
export type Query = Partial<
  Record<"person" | "action" | "agent" | "thread" | "q" | "period" | "from" | "to", string | undefined>
>;

export function readQuery(search: string): Query {
  return Object.fromEntries(new URLSearchParams(search));
}

export function adminPath(section: "usage" | "audit", query: Query = {}): string {
  const search = new URLSearchParams(Object.entries(query).flatMap(([name, value]) => (value ? [[name, value]] : [])));
  return search.size > 0 ? `admin/${section}?${search.toString()}` : `admin/${section}`;
}

export function spanOf({ from, to }: Query): Span {
  return { from: midnightOf(from, 0), to: midnightOf(to, 1) };
}

export function isBackwards(query: Query): boolean {
  const { from = -Infinity, to = Infinity } = spanOf(query);
  return from >= to;
}

export function filterOf(query: Query): AuditFilter {
  const [person, agent, thread, q] = [query.person, query.agent, query.thread, query.q].map(
    (text) => text?.trim() || undefined,
  );
  const action = Object.hasOwn(ACTION_LABELS, query.action ?? "") ? (query.action as AuditAction) : undefined;
  const threadId = thread?.match(/\/threads\/([^/?#]+)/)?.[1] ?? thread;
  return { person, action, agent, threadId, q, ...spanOf(query) };
}

/** The day of a moment, as a date field takes it. */
export function dateOf(timestamp: number): string {
  return new Date(timestamp - new Date(timestamp).getTimezoneOffset() * 60_000).toISOString().slice(0, 10);
}

function midnightOf(day: string | undefined, daysLater: number): number | undefined {
  if (!day || !/^\d{4}-\d\d-\d\d$/.test(day)) return undefined;
  const date = new Date(`${day}T00:00`);
  const time = date.setDate(date.getDate() + daysLater);
  return Number.isNaN(time) ? undefined : time;
}
