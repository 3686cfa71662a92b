const compact = new Intl.NumberFormat("en", { notation: "compact", maximumFractionDigits: 1 });
const moment = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });
const time = new Intl.DateTimeFormat(undefined, { timeStyle: "short" });

export function formatCompact(count: number): string {
  return compact.format(count);
}

export function formatCount(count: number): string {
  return count.toLocaleString("en");
}

/** For a noun whose plural adds an s. */
export function formatCounted(count: number, noun: string): string {
  return `${formatCount(count)} ${noun}${count === 1 ? "" : "s"}`;
}

/** Two decimals, or two digits of an amount that those would round to little or nothing. */
export function formatCredits(credits: number): string {
  return credits.toLocaleString("en", credits < 0.1 ? { maximumSignificantDigits: 2 } : { maximumFractionDigits: 2 });
}

export function formatDuration(milliseconds: number): string {
  if (milliseconds < 1_000) return `${Math.max(1, Math.round(milliseconds))} ms`;
  if (milliseconds < 9_950) return `${(milliseconds / 1_000).toFixed(1)} s`;
  const seconds = Math.round(milliseconds / 1_000);
  return seconds < 60 ? `${seconds} s` : `${Math.floor(seconds / 60)} min ${seconds % 60} s`;
}

export function formatCountdown(seconds: number): string {
  return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
}

export function formatBytes(bytes: number): string {
  if (bytes < 1_000) return `${bytes} B`;
  return bytes < 999_500 ? `${Math.round(bytes / 1_000)} kB` : `${(bytes / 1_000_000).toFixed(1)} MB`;
}

export function formatMoment(timestamp: number): string {
  return moment.format(timestamp);
}

export function formatTime(timestamp: number): string {
  return time.format(timestamp);
}

/** The heading under which a thread of this date is listed. */
export function formatDay(timestamp: number, now: number): string {
  const date = new Date(timestamp);
  // Rounded, because a change of the clocks makes a day 23 or 25 hours long.
  const daysAgo = Math.round((midnight(now) - midnight(timestamp)) / 86_400_000);
  if (daysAgo <= 0) return "Today";
  if (daysAgo === 1) return "Yesterday";
  if (daysAgo < 7) return date.toLocaleDateString("en", { weekday: "long" });
  const year = date.getFullYear() === new Date(now).getFullYear() ? undefined : "numeric";
  return date.toLocaleDateString("en", { month: "long", day: "numeric", year });
}

function midnight(timestamp: number): number {
  return new Date(timestamp).setHours(0, 0, 0, 0);
}
