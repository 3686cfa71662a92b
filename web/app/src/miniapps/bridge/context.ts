import type { JsonValue, SurfaceReport } from "@sidelight/client";
import { clip, MAX_TITLE_CHARS } from "@sidelight/frames/dialect";
import { isRecord, type Params } from "@sidelight/frames/rpc";
import { bytesOf, copyAsJson, type SocketLimits, socketRoom } from "./json";

const MAX_SUMMARY_CHARS = 20_000;
const MAX_VALUE_CHARS = 20_000;
/** Short enough to fit in a value even if every character needs an escape. */
const MAX_HIGHLIGHT_CHARS = 3000;
/** It stands in for a value that is too large. The server tells the model that one was withheld. */
const OVERSIZED = ".".repeat(MAX_VALUE_CHARS + 1);

const NO_ROOM = "Its context is larger than the server accepts (limits.body_bytes).";

/** What an app says that it shows. */
export interface Context {
  title?: string;
  summary: string;
  data?: JsonValue;
  selection?: JsonValue;
  /** What had to be left out. */
  problems: string[];
}

/** Reads `{context}`, whether pushed or pulled. */
export function decodeContext({ context }: Params, limits: SocketLimits): Context {
  if (context === null) return { summary: "", problems: [] };
  if (!isRecord(context)) return { summary: "", problems: ["Its context is not an object."] };
  const problems: string[] = [];
  const valueOf = (field: "data" | "selection"): JsonValue | undefined => {
    const { json, problem } = copyAsJson(context[field], MAX_VALUE_CHARS, limits);
    if (problem === "too large") return OVERSIZED;
    if (problem) problems.push(`Its context's ${field} was left out: it is ${problem}.`);
    return json ?? undefined;
  };
  const { title, summary } = context;
  return {
    title: typeof title === "string" && title !== "" ? clip(title, MAX_TITLE_CHARS) : undefined,
    summary: typeof summary === "string" ? clip(summary, MAX_SUMMARY_CHARS) : "",
    data: valueOf("data"),
    selection: valueOf("selection"),
    problems,
  };
}

export interface Reading {
  viewId: string;
  responsive: boolean;
  context?: Context;
  /** The text that the person has highlighted. */
  highlight?: string;
  errors: string[];
}

export function reportOf(reading: Reading, limits: SocketLimits): SurfaceReport {
  const { viewId, responsive, context, highlight } = reading;
  const report: SurfaceReport = {
    viewId,
    responsive,
    title: context?.title,
    digest: context?.summary ?? "",
    data: context?.data,
    selection: joinSelections(context?.selection, highlight),
    errors: [...reading.errors, ...(context?.problems ?? [])],
  };
  // The other half is for the thread's views.
  return bytesOf(report) <= socketRoom(limits) / 2 ? report : { viewId, responsive, digest: "", errors: [NO_ROOM] };
}

function joinSelections(selected: JsonValue | undefined, highlight: string | undefined): JsonValue | undefined {
  if (highlight === undefined) return selected;
  const highlightedText = clip(highlight, MAX_HIGHLIGHT_CHARS);
  if (selected === undefined) return { highlightedText };
  const both = { selected, highlightedText };
  return JSON.stringify(both).length > MAX_VALUE_CHARS ? selected : both;
}
