import { type ReactNode, useState } from "react";
import { useAgents } from "../agents/agents";
import { SAMPLE_ID, useHasSample } from "../miniapps/apps";
import { appPath } from "../router";
import { useIsAdmin, useSession } from "../session/session";
import { DocumentPage } from "../shell/DocumentPage";
import { Link } from "../ui/Link";
import { Notice } from "../ui/Notice";
import { Segmented } from "../ui/Segmented";
import { Snippet } from "../ui/Snippet";
import { AgentForm } from "./AgentForm";
import { AskAnAdmin } from "./AskAnAdmin";
import { CodingAgents } from "./CodingAgents";
import { configurationFor, PROVIDERS } from "./providers";
import "./setup.css";

export default function SetupPage(): ReactNode {
  const first = useAgents().agents.length === 0;
  const { configFile, person } = useSession();
  const isAdmin = useIsAdmin();
  const hasSample = useHasSample();
  const [kind, setKind] = useState(PROVIDERS[0].value);
  const provider = PROVIDERS.find(({ value }) => value === kind) ?? PROVIDERS[0];

  // Only the owner sees every agent.
  const mayLackGrant = first && person.origin !== "owner";

  if (!isAdmin) return <AskAnAdmin hasAgent={!first} />;
  return (
    <DocumentPage
      title={first ? "Connect a model" : "Add an agent"}
      lead={`${first && !mayLackGrant ? "Sidelight found no model to talk to. " : ""}Give it an API key or the address of a model that you run, or install a coding agent.`}
    >
      {mayLackGrant && (
        <Notice tone="warning">
          The server may have agents that none of your groups grants, since admins too get only what their groups do. To
          use one, add it to <code>agents</code> of your group in the configuration file.
        </Notice>
      )}
      <div className="card setup">
        <Segmented label="Provider" choices={PROVIDERS} value={kind} onChange={setKind} />
        {/* The key drops what was typed, so that one vendor's API key is never sent to another. */}
        <AgentForm key={kind} provider={provider} />
      </div>
      <section className="document-section">
        <header>
          <h2>Or use the configuration file</h2>
        </header>
        <p className="setup-text">
          Add this to <code>{configFile ?? "sidelight.toml"}</code> and restart Sidelight.
          {provider.keyVariable && (
            <>
              {" "}
              With no agent configured, setting <code>{provider.keyVariable}</code> is enough.
            </>
          )}
        </p>
        <Snippet>{configurationFor(provider)}</Snippet>
      </section>
      <section className="document-section">
        <header>
          <h2>Or use a coding agent</h2>
        </header>
        <CodingAgents />
      </section>
      {first && (
        <p className="setup-text">
          No model at hand? You can{" "}
          {hasSample && (
            <>
              <Link to={appPath(SAMPLE_ID)}>try the sample app</Link> or{" "}
            </>
          )}
          <Link to="tools">run a tool by hand</Link> without one.
        </p>
      )}
    </DocumentPage>
  );
}
