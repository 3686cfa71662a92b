import type { Entrypoint, ToolInfo } from "@sidelight/client";
import { newClientId } from "../api";
import { useTools } from "./catalogue";
import { runTool } from "./runTool";

export function useEntrypoints(place: Entrypoint): ToolInfo[] {
  const tools = useTools().value?.tools.filter((tool) => tool.entrypoints.includes(place)) ?? [];
  return tools.sort((left, right) => left.title.localeCompare(right.title));
}

/** Opens a tool's app by running it with no arguments and no model. */
export function openEntrypoint(threadId: string | undefined, tool: ToolInfo): Promise<void> {
  return runTool(threadId, { name: tool.name, arguments: {}, clientId: newClientId() }, tool.title);
}
