/** What a host and a frame agree on: the MCP Apps messages in use, and Sidelight's own. See docs/views.md and docs/apps.md. */

import { isRecord, type Params } from "./rpc.ts";

export const PROTOCOL_VERSION = "2026-01-26";

export const INITIALIZE = "ui/initialize";
export const INITIALIZED = "ui/notifications/initialized";
export const SIZE_CHANGED = "ui/notifications/size-changed";
export const HOST_CONTEXT_CHANGED = "ui/notifications/host-context-changed";
export const UPDATE_MODEL_CONTEXT = "ui/update-model-context";
export const OPEN_LINK = "ui/open-link";
export const MESSAGE = "ui/message";
export const REQUEST_DISPLAY_MODE = "ui/request-display-mode";
export const TEARDOWN = "ui/resource-teardown";
export const LOG = "notifications/message";
export const PING = "ping";
export const PROGRESS = "notifications/progress";

export const TOOL_INPUT_PARTIAL = "ui/notifications/tool-input-partial";
export const TOOL_INPUT = "ui/notifications/tool-input";
export const TOOL_RESULT = "ui/notifications/tool-result";
export const TOOL_CANCELLED = "ui/notifications/tool-cancelled";
export const DOWNLOAD_FILE = "ui/download-file";
export const SET_VIEW_STATE = "ui/set-view-state";
export const REQUEST_TEARDOWN = "ui/notifications/request-teardown";
export const CALL_TOOL = "tools/call";
export const LIST_TOOLS = "tools/list";
export const READ_RESOURCE = "resources/read";
export const TOOLS_CHANGED = "notifications/tools/list_changed";

/** Point and ask. Mini apps use the same three. */
export const SELECTION_CHANGED = "ui/notifications/selection-changed";
export const ELEMENT_AT = "ui/element-at";
export const SELECTION_QUERY = "ui/selection-query";

export const READY = "sidelight/notifications/ready";
export const USED = "sidelight/notifications/used";
export const PREVIEW_HTML = "sidelight/notifications/preview-html";
export const READ_CONTEXT = "sidelight/read-context";
export const RELOAD = "sidelight/reload";
export const SCREEN = "sidelight/notifications/screen";
export const BLOCKED = "sidelight/notifications/blocked";
export const MEASURE = "sidelight/notifications/measure";

export const MAX_TITLE_CHARS = 200;
export const MAX_DIGEST_CHARS = 8000;
export const MAX_ERROR_CHARS = 500;
export const MAX_ERRORS = 20;
const MIN_HEIGHT = 60;
export const MAX_HEIGHT = 2000;
const DEFAULT_HEIGHT = 360;

export type Theme = "light" | "dark";

/** `pip` is the side panel. */
export type DisplayMode = "inline" | "pip" | "fullscreen";

/** What a frame needs before the handshake. It travels as JSON in the frame's `name`. */
export interface Launch {
  hostOrigin: string;
  /** Sent back as `sidelightNonce` beside `jsonrpc`. It stands in for the origin of an opaque frame. */
  nonce: string;
  theme: Theme;
  /** The height of a page that fills its frame. */
  fillHeight: number;
  /** For an app: what `window.openai` must hold before the page's first script runs. */
  app?: { displayMode: DisplayMode; state?: Params; input?: Params; result?: Params };
}

/** What a page shows now. */
export interface PageContext {
  title?: string;
  digest: string;
}

export function clampHeight(height: number = DEFAULT_HEIGHT): number {
  return Math.min(MAX_HEIGHT, Math.max(MIN_HEIGHT, Math.round(height)));
}

/** Cuts to `max` UTF-16 units, never inside a surrogate pair: the server refuses JSON that holds half of one. */
export function clip(text: string, max: number): string {
  const cut = text.length > max ? `${text.slice(0, max - 1).replace(/\p{Surrogate}$/u, "")}…` : text;
  return cut.replace(/\p{Surrogate}/gu, "\uFFFD");
}

/** The text blocks of an MCP `content` array. */
export function textOf(content: unknown): string {
  const blocks: unknown[] = Array.isArray(content) ? content.slice(0, 100) : [content];
  return blocks.flatMap((block) => (isRecord(block) && typeof block.text === "string" ? [block.text] : [])).join("\n");
}

export function encodeContext({ title, digest }: PageContext): Params {
  return { content: [{ type: "text", text: digest }], structuredContent: { title } };
}

export function decodeContext({ content, structuredContent }: Params): PageContext {
  const title = isRecord(structuredContent) ? structuredContent.title : undefined;
  return {
    title: typeof title === "string" && title !== "" ? clip(title, MAX_TITLE_CHARS) : undefined,
    digest: clip(textOf(content), MAX_DIGEST_CHARS),
  };
}
