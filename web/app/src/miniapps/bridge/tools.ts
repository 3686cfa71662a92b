/** Makes an app's tools and results safe to send. Whether a tool is valid is for the server to say. */

import type { AppOutcome, JsonValue } from "@sidelight/client";
import { clip } from "@sidelight/frames/dialect";
import { INTERNAL_ERROR, isRecord, type Params } from "@sidelight/frames/rpc";
import { bytesOf, copyAsJson, type SocketLimits, socketRoom } from "./json";

const MAX_TOOLS = 200;
const MAX_NAME_CHARS = 200;
const MAX_DESCRIPTION_CHARS = 4000;
const MAX_SCHEMA_CHARS = 32_768;
const MAX_CONTENT_CHARS = 100_000;
const HINTS = ["readOnlyHint", "destructiveHint", "idempotentHint", "openWorldHint", "consequentialHint"];

export interface Listing {
  tools: JsonValue[];
  /** A sentence for each thing that was left out. */
  problems: string[];
}

export function decodeTools({ tools: given }: Params, limits: SocketLimits): Listing {
  if (!Array.isArray(given)) return { tools: [], problems: ["The app's list of tools is not an array."] };
  const listing: Listing = { tools: [], problems: [] };
  let room = socketRoom(limits);
  for (const entry of given.slice(0, MAX_TOOLS) as unknown[]) {
    const { name, title, description, inputSchema, annotations } = isRecord(entry) ? entry : ({} as Params);
    const schema = copyAsJson(inputSchema, MAX_SCHEMA_CHARS, limits);
    const tool = present({
      name: textIn(name, MAX_NAME_CHARS),
      title: textIn(title, MAX_NAME_CHARS),
      description: textIn(description, MAX_DESCRIPTION_CHARS),
      inputSchema: schema.json ?? undefined,
      annotations: isRecord(annotations) ? decodeAnnotations(annotations) : undefined,
    });
    const bytes = bytesOf(tool) + 1;
    const skipped = `The tool "${textIn(name, MAX_NAME_CHARS) ?? ""}" was skipped`;
    if (schema.problem) listing.problems.push(`${skipped}: its schema is ${schema.problem}.`);
    else if (bytes > room) listing.problems.push(`${skipped}: the list is too large (limits.body_bytes).`);
    else {
      room -= bytes;
      listing.tools.push(tool);
    }
  }
  if (given.length > MAX_TOOLS) listing.problems.push(`Only the first ${MAX_TOOLS} tools were read.`);
  return listing;
}

/** `content` is one string, or MCP blocks. */
export function decodeResult(result: Params, limits: SocketLimits): AppOutcome {
  const content = textIn(result.content, MAX_CONTENT_CHARS) ?? result.content;
  const room = socketRoom(limits);
  const { json, problem = "too large" } = copyAsJson({ ...result, content }, room, limits);
  if (isRecord(json) && bytesOf(json) <= room) return { kind: "result", result: json };
  return { kind: "error", code: INTERNAL_ERROR, message: `The tool ran, but its result is ${problem}.` };
}

function decodeAnnotations(annotations: Params): JsonValue {
  const hints = HINTS.map((hint) => [hint, annotations[hint]] as const).filter(
    (pair): pair is [string, boolean] => typeof pair[1] === "boolean",
  );
  return present({ ...Object.fromEntries(hints), title: textIn(annotations.title, MAX_NAME_CHARS) });
}

function textIn(value: unknown, maxChars: number): string | undefined {
  return typeof value === "string" ? clip(value, maxChars) : undefined;
}

function present(fields: Record<string, JsonValue | undefined>): JsonValue {
  return Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== undefined)) as JsonValue;
}
