/** The names and limits of the mini-app protocol, versions 2 and 3. See docs/mini-app-protocol.md. */

import { INVALID_PARAMS, isRecord, type Params, RpcError } from "@sidelight/frames/rpc";

export const PROTOCOL = "thunderbolt-miniapp";

// These have the same names in both dialects.
export {
  CALL_TOOL,
  DOWNLOAD_FILE,
  ELEMENT_AT,
  HOST_CONTEXT_CHANGED,
  INITIALIZE,
  LIST_TOOLS,
  SELECTION_CHANGED,
  SELECTION_QUERY,
  UPDATE_MODEL_CONTEXT,
} from "@sidelight/frames/dialect";

export const IDENTIFY = "ui/identify";
export const GET_CONTEXT = "ui/get-context";
export const OPEN_CHAT = "ui/open-chat";
export const TOOLS_CHANGED = "ui/notifications/tools-changed";
export const REQUEST_TOKEN = "ui/request-auth-token";
export const GUEST_ERROR = "ui/notifications/error";

export const UNSUPPORTED_VERSION = -32000;
export const NO_TOKEN = -32001;
export const DOWNLOAD_REFUSED = -32002;

const MAX_DOCUMENT_ID_CHARS = 64;
const CAPABILITIES = ["tools", "selection", "selectionQuery", "auth", "context"] as const;

/** A guest's handshake. */
export interface Hello {
  version: 2 | 3;
  declares: ReadonlySet<(typeof CAPABILITIES)[number]>;
  documentId?: string;
}

export function decodeHello(params: unknown): Hello {
  if (!isRecord(params)) throw new RpcError(INVALID_PARAMS, "params must be an object");
  const { protocolVersion: version } = params;
  if (typeof version !== "number") throw new RpcError(INVALID_PARAMS, "protocolVersion must be a number");
  if (version !== 2 && version !== 3) {
    throw new RpcError(UNSUPPORTED_VERSION, `Sidelight speaks versions 2 and 3 of the protocol, not ${version}`);
  }
  const capabilities = params.capabilities ?? {};
  if (!isRecord(capabilities)) throw new RpcError(INVALID_PARAMS, "capabilities must be an object");
  return {
    version,
    declares: new Set(CAPABILITIES.filter((name) => capabilities[name] === true)),
    documentId: version === 3 ? documentIdIn(params) : undefined,
  };
}

export function documentIdIn({ documentId }: Params): string | undefined {
  return typeof documentId === "string" && documentId !== "" ? documentId.slice(0, MAX_DOCUMENT_ID_CHARS) : undefined;
}

/** How the host asks a document for something. It rejects with an `RpcError`. */
export type Request = (method: string, params: Params, limit: number | AbortSignal) => Promise<Params>;
