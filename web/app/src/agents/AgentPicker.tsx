import type { AgentInfo } from "@sidelight/client";
import { ChevronDown, Plus } from "lucide-react";
import type { ReactNode } from "react";
import { navigate } from "../router";
import { useIsAdmin } from "../session/session";
import { Button } from "../ui/Button";
import { Menu, type MenuItem } from "../ui/Menu";
import { agentDetail, findAgent, isCodingAgent, useAgents } from "./agents";

interface AgentPickerProps {
  agentId: string | undefined;
  onPick: (agentId: string) => void;
}

export function AgentPicker({ agentId, onPick }: AgentPickerProps): ReactNode {
  const list = useAgents();
  const isAdmin = useIsAdmin();
  const name = findAgent(list, agentId)?.name ?? "Choose an agent";
  const grouped = list.agents.some(isCodingAgent);
  const sorted = list.agents.toSorted((left, right) => groupOf(left).localeCompare(groupOf(right)));
  const items: MenuItem[] = (grouped ? sorted : list.agents).map((agent) => ({
    id: `agent:${agent.id}`,
    label: agent.name,
    detail: isCodingAgent(agent) ? agent.model : agentDetail(agent),
    group: grouped ? groupOf(agent) : undefined,
    checked: agent.id === agentId,
    onSelect: () => onPick(agent.id),
  }));
  if (isAdmin)
    items.push({
      id: "add",
      label: "Add an agent",
      icon: Plus,
      separated: items.length > 0,
      onSelect: () => navigate("setup"),
    });
  if (items.length === 0) return null;

  return (
    <Menu
      label="Agents"
      items={items}
      trigger={(props) => (
        <Button variant="ghost" size="sm" className="agent-picker" aria-label={`Agent: ${name}`} {...props}>
          <span className="truncate">{name}</span>
          <ChevronDown size={14} aria-hidden />
        </Button>
      )}
    />
  );
}

function groupOf(agent: AgentInfo): string {
  if (isCodingAgent(agent)) return "Coding agents";
  return agent.model === undefined ? "Other agents" : "Model APIs";
}
