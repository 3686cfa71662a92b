import { SourceList, type ToolInfo, type ToolList } from "@sidelight/client";
import { useMemo } from "react";
import { api } from "../api";
import { apps, findApp } from "../miniapps/apps";
import { connection } from "../session/connection";
import type { Load } from "../ui/useLoad";
import { useSourceList } from "../ui/useSourceList";
import { useSelected } from "../ui/useStore";

export const BUILT_IN_SOURCE = "sidelight";

/** The tools that every thread has. */
const catalogue = toolsOf(undefined);

function toolsOf(threadId: string | undefined): SourceList<ToolList> {
  return new SourceList(() => api.tools(threadId), connection, ["state", "tools"]);
}

/** With a thread, also the tools that its open apps offered when the caller was mounted. */
export function useTools(threadId?: string): Load<ToolList> {
  return useSourceList(useMemo(() => (threadId === undefined ? catalogue : toolsOf(threadId)), [threadId]));
}

/** Undefined for a source that has no tools now, unless it is a mini app. */
export function useSourceName(id: string | undefined): string | undefined {
  const appName = useSelected(apps, ({ value }) => findApp(value, id)?.name);
  return useSelected(catalogue, ({ value }) => value?.tools.find((tool) => tool.source === id)?.sourceName) ?? appName;
}

export interface ToolGroup {
  source: string;
  name: string;
  tools: ToolInfo[];
}

/** By name, after the built-in tools. */
export function bySource(tools: ToolInfo[]): ToolGroup[] {
  const groups = new Map<string, ToolGroup>();
  for (const tool of tools) {
    const { source, sourceName: name } = tool;
    if (!groups.get(source)?.tools.push(tool)) groups.set(source, { source, name, tools: [tool] });
  }
  const rank = (group: ToolGroup): number => Number(group.source !== BUILT_IN_SOURCE);
  return [...groups.values()].sort((left, right) => rank(left) - rank(right) || left.name.localeCompare(right.name));
}

export function searchTexts(tool: ToolInfo): string[] {
  return [tool.title, tool.tool, tool.sourceName, tool.description];
}
