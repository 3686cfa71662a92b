import type { BrowserCode } from "@sidelight/client";
import { covers } from "./covers.ts";
import { find } from "./find.ts";
import * as frames from "./frames.ts";
import { closeGate } from "./gate.ts";
import { inspect } from "./inspect.ts";
import { locate, locateFocus, locateKey } from "./locate.ts";
import { markup } from "./markup.ts";
import { outline } from "./outline.ts";
import { aim, clickByScript, isUnderPointer } from "./pointer.ts";
import { scroll } from "./scroll.ts";
import { settle } from "./settle.ts";
import { visibleText } from "./text.ts";
import { callTool, listTools } from "./tools.ts";
import * as typing from "./typing.ts";

const { awaitGreeting, expectGreeting, focusIsInFrame, frameIdsOf, greetParent, pointThroughFrame, showsFrame } =
  frames;

/** All that the worker can ask of a document. */
export const api = {
  ...{ outline, visibleText, markup, find, covers, scroll, locate, locateKey, locateFocus, listTools, callTool },
  ...{ awaitGreeting, expectGreeting, focusIsInFrame, frameIdsOf, greetParent, pointThroughFrame, showsFrame },
  ...{ inspect, aim, isUnderPointer, clickByScript, closeGate, settle, ...typing },
};

export type Api = typeof api;

export interface Request {
  name: keyof Api;
  args: unknown[];
  /** The origin that was judged. */
  origin: string;
  /** A request can be held up behind a dialog, and must not run once the worker has given up on it. */
  expires: number;
}

export type Reply = { value: unknown } | { message: string; code: BrowserCode };
