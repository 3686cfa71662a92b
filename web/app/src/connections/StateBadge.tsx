import type { McpConnection, McpState } from "@sidelight/client";
import type { ReactNode } from "react";
import { Spinner } from "../ui/Spinner";

const STATES: Record<McpState, { label: string; tone?: "success" | "warning" | "danger" }> = {
  starting: { label: "Starting" },
  ready: { label: "Connected", tone: "success" },
  needsSignIn: { label: "Needs sign-in", tone: "warning" },
  failed: { label: "Failed", tone: "danger" },
  disabled: { label: "Disabled" },
};

export function StateBadge({ server }: { server: McpConnection }): ReactNode {
  const { label, tone } = STATES[server.state] ?? { label: server.state };
  return (
    <span className="badge" data-tone={tone}>
      {server.state === "starting" && <Spinner />}
      {label}
    </span>
  );
}
