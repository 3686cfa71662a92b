import { CALL_TOOL, LIST_TOOLS, PROGRESS, READ_RESOURCE } from "@sidelight/frames/dialect";
import { type Handlers, isRecord, type Params } from "@sidelight/frames/rpc";
import type { ServerLink } from "./ServerLink";

const RELAYED = [CALL_TOOL, LIST_TOOLS, READ_RESOURCE, "resources/list", "resources/templates/list", "prompts/list"];
/** A quicker request does not count as in flight, or an app that polls would never be unloaded. */
const BUSY_AFTER_MS = 1000;

/** The requests that go on to the app's own MCP server, with their progress and cancellation. */
export function serverRequests(
  server: ServerLink,
  notify: (method: string, params: Params) => void,
  onBusy: (busy: boolean) => void,
): Handlers["requests"] {
  const slow = new Set<AbortSignal>();

  async function relay(method: string, params: Params, signal: AbortSignal): Promise<Params> {
    const progressToken = isRecord(params._meta) ? params._meta.progressToken : undefined;
    const timer = setTimeout(() => onBusy(slow.add(signal).size > 0), BUSY_AFTER_MS);
    try {
      return await server.request(method, params, {
        signal,
        onProgress: (progress) => progressToken !== undefined && notify(PROGRESS, { ...progress, progressToken }),
      });
    } finally {
      clearTimeout(timer);
      if (slow.delete(signal)) onBusy(slow.size > 0);
    }
  }

  return Object.fromEntries(
    RELAYED.map((method) => [method, (params: Params, signal: AbortSignal) => relay(method, params, signal)]),
  );
}
