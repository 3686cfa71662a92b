import type { UsageReport } from "@sidelight/client";
import { useAgents } from "../agents/agents";
import { api } from "../api";
import { useLoad } from "../ui/useLoad";

const RECENT_MS = 90 * 86_400_000;

function loadRecentUsage(): Promise<UsageReport> {
  return api.usage({ from: Date.now() - RECENT_MS });
}

/** An admin's own list has only the agents that their groups grant, so those that others have used are added. */
export function useAgentChoices(): [id: string, name: string][] {
  const used = useLoad(loadRecentUsage).value?.agents ?? [];
  const { agents } = useAgents();
  return [...new Map([...agents, ...used].map(({ id, name }) => [id, name]))];
}
