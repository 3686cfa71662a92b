/** `window.openai`, for apps written for OpenAI's Apps SDK. Each call is its MCP Apps twin. */

import * as dialect from "../dialect.ts";
import type { HostLink } from "../guest/connect.ts";
import { isRecord, type Params } from "../rpc.ts";

const NO_INSETS = { insets: { top: 0, right: 0, bottom: 0, left: 0 } };

/** Returns the function that tells it of the host's context. */
export function provideOpenAi({ peer, launch }: HostLink): (context: Params) => void {
  // The host ends every request, and one may wait long for a person's approval.
  const ask = (method: string, params: Params): Promise<Params> =>
    peer.request(method, params, new AbortController().signal);
  const setGlobals = (globals: Params): void => {
    Object.assign(openai, globals);
    dispatchEvent(new CustomEvent("openai:set_globals", { detail: { globals } }));
  };
  const touch = matchMedia("(pointer: coarse)").matches;

  const openai = {
    toolInput: launch.app?.input ?? {},
    ...outputOf(launch.app?.result ?? {}),
    widgetState: launch.app?.state ?? null,
    theme: launch.theme,
    locale: navigator.language,
    displayMode: launch.app?.displayMode,
    maxHeight: dialect.MAX_HEIGHT,
    safeArea: NO_INSETS,
    userAgent: { device: { type: touch ? "mobile" : "desktop" }, capabilities: { hover: !touch, touch } },

    async callTool(name: unknown, args: unknown): Promise<Params> {
      const result = await ask(dialect.CALL_TOOL, { name, arguments: args });
      return { ...result, result: dialect.textOf(result.content) };
    },
    sendFollowUpMessage: ({ prompt }: Params) =>
      ask(dialect.MESSAGE, { role: "user", content: [{ type: "text", text: prompt }] }),
    openExternal: ({ href }: Params) => ask(dialect.OPEN_LINK, { url: href }),
    requestDisplayMode: ({ mode }: Params) => ask(dialect.REQUEST_DISPLAY_MODE, { mode }),
    notifyIntrinsicHeight: (height: unknown) => peer.notify(dialect.SIZE_CHANGED, { height, own: true }),
    requestClose: () => peer.notify(dialect.REQUEST_TEARDOWN),
    setWidgetState(state: unknown): Promise<Params> {
      setGlobals({ widgetState: state });
      return ask(dialect.SET_VIEW_STATE, { state });
    },
  };
  Object.assign(window, { openai });

  // The call is read from the messages to the app itself, so that a large result crosses only once.
  const hostWindow = window.parent;
  addEventListener("message", ({ source, origin, data }: MessageEvent<unknown>) => {
    if (source !== hostWindow || origin !== launch.hostOrigin || !isRecord(data) || !isRecord(data.params)) return;
    if (data.method === dialect.TOOL_INPUT) setGlobals({ toolInput: data.params.arguments });
    else if (data.method === dialect.TOOL_RESULT) setGlobals(outputOf(data.params));
  });
  return ({ theme, displayMode, maxHeight }) => setGlobals({ theme, displayMode, maxHeight });
}

function outputOf({ structuredContent, _meta }: Params): Params {
  return { toolOutput: structuredContent ?? null, toolResponseMetadata: _meta ?? null };
}
