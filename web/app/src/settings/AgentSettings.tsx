import type { AgentInfo, AgentOrigin } from "@sidelight/client";
import { Plus } from "lucide-react";
import { type ReactNode, useState } from "react";
import { agentDetail, loadAgents, useAgents } from "../agents/agents";
import { api } from "../api";
import { navigate } from "../router";
import { useIsAdmin } from "../session/session";
import { CodingAgents } from "../setup/CodingAgents";
import { Row, Section } from "../shell/Section";
import { Button } from "../ui/Button";
import ConfirmDialog from "../ui/ConfirmDialog";
import { Disclosure } from "../ui/Disclosure";
import "./settings.css";

const ORIGINS: Record<AgentOrigin, string> = {
  configured: "from the configuration file",
  found: "found at start-up",
  added: "added here",
};

export function AgentSettings(): ReactNode {
  const { agents, defaultAgent } = useAgents();
  const [removing, setRemoving] = useState<AgentInfo>();
  const isAdmin = useIsAdmin();
  const add = isAdmin && (
    <Button size="sm" icon={Plus} onClick={() => navigate("setup")}>
      Add a model
    </Button>
  );

  return (
    <Section title="Agents" action={add}>
      {agents.length === 0 && (
        <Row
          title="No agents yet"
          detail={isAdmin ? "Add a model or a coding agent to start chatting." : "Ask an admin to give you one."}
        />
      )}
      {agents.map((agent) => (
        <Row
          key={agent.id}
          title={
            <>
              {agent.name} {agent.id === defaultAgent && <span className="badge">Default</span>}
            </>
          }
          detail={[agentDetail(agent), isAdmin && ORIGINS[agent.origin]].filter(Boolean).join(" · ")}
        >
          {isAdmin && agent.origin === "added" && (
            <Button size="sm" aria-label={`Remove ${agent.name}`} onClick={() => setRemoving(agent)}>
              Remove
            </Button>
          )}
        </Row>
      ))}
      {isAdmin && (
        <Disclosure className="agent-help" summary="How to add a coding agent">
          <CodingAgents />
        </Disclosure>
      )}
      {removing && (
        <ConfirmDialog
          title="Remove this agent?"
          verb="Remove"
          onConfirm={() => api.removeAgent(removing.id).then(loadAgents)}
          onClose={() => setRemoving(undefined)}
        >
          <strong>{removing.name}</strong> and its key will be forgotten. Its threads stay, and can go on with another
          agent.
        </ConfirmDialog>
      )}
    </Section>
  );
}
