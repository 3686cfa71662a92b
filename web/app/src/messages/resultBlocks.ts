// Reads a result's blocks, which are as their server sent them: of any type, and perhaps malformed.

import type { JsonValue } from "@sidelight/client";
import { isObject, type JsonObject, textIn } from "../forms/schemaFields";

export type Block =
  | { kind: "text"; text: string }
  | { kind: "file"; name: string; uri?: string; mimeType?: string; text?: string; base64?: string }
  | { kind: "link"; name: string; uri: string; description?: string };

export function readBlock(block: JsonValue): Block {
  return (isObject(block) && readKnown(block)) || { kind: "text", text: JSON.stringify(block, null, 2) };
}

/** The element that can show a type. Neither runs a script, not even an SVG's, and neither fetches anything. */
export function mediumOf(mimeType: string | undefined): "image" | "audio" | undefined {
  return (["image", "audio"] as const).find((medium) => mimeType?.startsWith(`${medium}/`));
}

function readKnown(block: JsonObject): Block | undefined {
  const { type, text, data, resource, uri } = block;
  if (type === "text" && typeof text === "string") return { kind: "text", text };
  if ((type === "image" || type === "audio") && typeof data === "string") {
    const mimeType = essenceOf(block.mimeType);
    const extension = /\/(?:x-)?(\w+)/.exec(mimeType ?? "")?.[1]?.replace("mpeg", "mp3");
    return { kind: "file", name: extension ? `${type}.${extension}` : type, mimeType, base64: data };
  }
  if (type === "resource_link" && typeof uri === "string") {
    const name = textIn(block.title) ?? textIn(block.name) ?? uri;
    return { kind: "link", name, uri, description: textIn(block.description) };
  }
  if (type !== "resource" || !isObject(resource) || typeof resource.uri !== "string") return undefined;
  const file = {
    kind: "file",
    name: nameIn(resource.uri),
    uri: resource.uri,
    mimeType: essenceOf(resource.mimeType),
  } as const;
  if (typeof resource.text === "string") return { ...file, text: resource.text };
  return typeof resource.blob === "string" ? { ...file, base64: resource.blob } : undefined;
}

/** Without parameters, or anything else that has a meaning in a data URL. */
function essenceOf(mimeType: JsonValue | undefined): string | undefined {
  return /^[\w.+-]+\/[\w.+-]+/.exec(textIn(mimeType)?.trim().toLowerCase() ?? "")?.[0];
}

function nameIn(uri: string): string {
  const name =
    uri
      .split(/[?#]/, 1)[0]
      ?.split(/[/\\:]/)
      .findLast(Boolean) ?? "resource";
  try {
    return decodeURIComponent(name);
  } catch {
    return name;
  }
}
