// What the server talks to, and how each answers unless a case plans otherwise.

import type { Piece, Pieces } from "./pieces.ts";
import { always, resultOf, type RpcMessage, RpcPeer, type Script, type Transport } from "./RpcPeer.ts";
import { StreamingModel } from "./StreamingModel.ts";

export interface Peers {
  model: StreamingModel;
  /** Has the tools `peer_work`, and `peer_open` with an app. */
  mcp: RpcPeer;
  agent: RpcPeer;
}

export const APP = { uri: "ui://peer/app", mimeType: "text/html;profile=mcp-app" };

const inputSchema = { type: "object" };
const MCP_SERVER: Record<string, Script> = {
  initialize: always({
    protocolVersion: "2025-11-25",
    capabilities: { tools: {}, resources: {} },
    serverInfo: { name: "peer", version: "1" },
  }),
  "tools/list": always({
    tools: [
      { name: "work", description: "Works", inputSchema },
      { name: "open", description: "Opens", inputSchema, _meta: { ui: { resourceUri: APP.uri } } },
    ],
  }),
  "tools/call": always({ content: [{ type: "text", text: "Done" }] }),
  "resources/list": always({ resources: [] }),
  "resources/read": always({ contents: [{ ...APP, text: "<!doctype html><p>App" }] }),
};

export const CHUNK_START =
  '{"jsonrpc":"2.0","method":"session/update","params":{"sessionId":"s","update":' +
  '{"sessionUpdate":"agent_message_chunk","content":{"type":"text","text":"';
export const CHUNK_END = '"}}}}\n';

/** An agent's turn that sends these messages. */
export function agentTurn(messages: Pieces): Script {
  return async function* (request: RpcMessage): AsyncGenerator<Piece> {
    yield* messages;
    yield* resultOf(request, ['{"stopReason":"end_turn"}']);
  };
}

const AGENT: Record<string, Script> = {
  initialize: always({ protocolVersion: 1, agentCapabilities: { mcpCapabilities: { http: true } } }),
  "session/new": always({ sessionId: "s" }),
  "session/prompt": agentTurn([`${CHUNK_START}OK${CHUNK_END}`]),
};

export async function startPeers(signal: AbortSignal): Promise<Peers> {
  return {
    model: await StreamingModel.start(signal),
    mcp: await RpcPeer.start(MCP_SERVER, signal),
    agent: await RpcPeer.start(AGENT, signal),
  };
}

export function mcpOver(transport: Transport): (peers: Peers) => string {
  return ({ mcp }) => `[mcp.peer]\n${mcp.keys(transport)}`;
}

/** The `value` that the MCP server's last call was given, as JSON. */
export function valueGiven({ mcp }: Peers): string | undefined {
  return JSON.stringify(mcp.heard.findLast(({ method }) => method === "tools/call")?.params?.arguments?.value);
}
