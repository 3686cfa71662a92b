import { type AgentInfo, type AgentList, Store } from "@sidelight/client";
import { api } from "../api";
import { useStore } from "../ui/useStore";

export const agents = new Store<AgentList>({ agents: [] });

/** The agent picked for the next new thread. Undefined means the default. */
export const pickedAgent = new Store<string | undefined>(undefined);

export async function loadAgents(): Promise<void> {
  agents.set(await api.agents());
}

export function useAgents(): AgentList {
  return useStore(agents);
}

export function findAgent(list: AgentList, id: string | null | undefined): AgentInfo | undefined {
  return list.agents.find((agent) => agent.id === id);
}

export function defaultAgent(list: AgentList): AgentInfo | undefined {
  return findAgent(list, list.defaultAgent) ?? list.agents[0];
}

export function isCodingAgent(agent: AgentInfo): boolean {
  return agent.kind === "acp";
}

/** What to say of an agent besides its name. */
export function agentDetail(agent: AgentInfo): string {
  const kind = isCodingAgent(agent) ? "Coding agent" : agent.kind;
  return [...new Set([agent.model, kind])].filter((word) => word && word !== agent.name).join(" · ");
}
