import { type McpConnection, SourceList } from "@sidelight/client";
import { api } from "../api";
import { connection } from "../session/connection";
import { useStore } from "../ui/useStore";

export const connections = new SourceList(() => api.connections(), connection, ["state", "tools"]);

/** Empty until they have loaded. */
export function useConnections(): McpConnection[] {
  return useStore(connections).value?.connections ?? [];
}

/** Also while a server that failed is being tried again. */
export function needsAttention(server: McpConnection | undefined): boolean {
  if (server?.state === "starting") return server.error !== undefined;
  return server?.state === "failed" || server?.state === "needsSignIn";
}
