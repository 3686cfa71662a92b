import { Bot } from "lucide-react";
import type { ReactNode } from "react";
import { PageHeader } from "../shell/PageHeader";
import { Link } from "../ui/Link";
import { Placeholder } from "../ui/Placeholder";

/** What a member sees in place of the set-up page. */
export function AskAnAdmin({ hasAgent }: { hasAgent: boolean }): ReactNode {
  const action = (
    <Link to={hasAgent ? "" : "tools"} className="button button-secondary button-md">
      {hasAgent ? "Start a new thread" : "Run a tool by hand"}
    </Link>
  );
  return (
    <>
      <PageHeader title="Agents" />
      <Placeholder icon={Bot} title={hasAgent ? "Only admins add agents" : "You have no agent yet"} action={action}>
        Ask an admin to give your group an agent.
      </Placeholder>
    </>
  );
}
