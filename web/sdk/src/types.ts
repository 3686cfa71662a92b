import type { Item, Rect } from "./picking.ts";

export type { Item, Rect };

/** How the chat looks where it is running. */
export interface HostContext {
  theme: "light" | "dark";
  /** BCP 47, such as `de-CH`. */
  locale: string;
  platform: "web" | "desktop" | "ios" | "android";
}

/** What the agent reads. `data` and `selection` are any JSON, and are withheld past 20,000 characters. */
export interface Context {
  /** By default, the document's title. */
  title?: string;
  /** By default, the page's visible text and form values. */
  summary?: string;
  data?: unknown;
  selection?: unknown;
}

/** A WebMCP tool descriptor. */
export interface Tool {
  name: string;
  title?: string;
  description: string;
  /** JSON Schema. Sidelight checks the input against it before the call. */
  inputSchema?: object;
  annotations?: { readOnlyHint?: boolean; title?: string };
  /** Returns text, any JSON, or an MCP result. What it throws reaches the agent as a failed call. */
  execute(input: Record<string, unknown>, options: { signal: AbortSignal }): unknown;
}

/** Coordinates are CSS pixels in the viewport. An answer of `undefined` leaves the choice to the built-in test. */
export interface HitTest {
  elementAt?(x: number, y: number): Item | null | undefined;
  itemsIn?(rect: Rect): Item[] | undefined;
}

export interface Options {
  /** The address of the chat. Only its origin counts. */
  host: string;
}

/** Takes back what was added. */
export type Remove = () => void;

export interface Sidelight {
  /** True once the chat has answered. False outside a frame, or after 5 s without an answer. */
  readonly ready: Promise<boolean>;
  /** `read` runs each time that the agent looks. Its fields replace the defaults, and those of earlier readers. */
  addContext(read: () => Context | undefined | Promise<Context | undefined>): Remove;
  /** Replaces any tool of the same name. */
  addTool(tool: Tool): Remove;
  /** Calls `listener` as soon as the chat's theme and locale are known, and after each change. */
  onHost(listener: (host: HostContext) => void): Remove;
  setHitTest(test: HitTest): void;
  /** Whether highlighted text is offered for "Ask about this". */
  watchSelection(on: boolean): void;
  /** Opens the chat, with a draft that only the person can send. Resolves to whether it opened. */
  openChat(prompt?: string): Promise<boolean>;
  /** Asks the person to save a file. Rejects if they do not. */
  download(name: string, content: string | Blob): Promise<void>;
  /** Shows an error above the app and tells the agent. Also a listener for `error` and `unhandledrejection`. */
  reportError(error: unknown): void;
  /** A JWT for the signed-in person. Call it for each request: it fetches a new one when the last nears its end. */
  token(): Promise<string>;
}
