import type { AuditEntry } from "@sidelight/client";
import type { ReactNode } from "react";
import { findAgent, useAgents } from "../agents/agents";
import { ArgumentList } from "../messages/ArgumentList";
import { Disclosure } from "../ui/Disclosure";
import { Link } from "../ui/Link";
import { outcomeBadge, predicateOf } from "./auditWords";
import { Facts } from "./Facts";
import { adminPath, type Query } from "./query";

const clock = new Intl.DateTimeFormat(undefined, { timeStyle: "short" });

export function AuditRow({ entry }: { entry: AuditEntry }): ReactNode {
  const agentName = findAgent(useAgents(), entry.agent)?.name ?? entry.agent;
  const [verb, object] = predicateOf(entry);
  const badge = outcomeBadge(entry);
  const summary = (
    <>
      <time dateTime={new Date(entry.at).toISOString()}>{clock.format(entry.at)}</time>
      <span className="audit-sentence">
        <bdi>{entry.personName || "Someone"}</bdi> {verb} {object && <bdi>{object}</bdi>}
        {agentName &&
          entry.action !== "answer" &&
          ` through ${entry.surface === "mcp" ? "an MCP client" : agentName}`}{" "}
        {badge && (
          <span className="badge" data-tone={badge.tone}>
            {badge.label}
          </span>
        )}
      </span>
    </>
  );
  return (
    <li>
      <Disclosure className="audit-row" summary={summary}>
        <Details entry={entry} agentName={agentName} />
      </Disclosure>
    </li>
  );
}

function Details({ entry, agentName }: { entry: AuditEntry; agentName: string | undefined }): ReactNode {
  const { arguments: given, ...rest } = entry.details;
  const values = given && typeof given === "object" && !Array.isArray(given) ? given : undefined;
  const { person, agent, threadId = "" } = entry;
  if (rest.decidedBy === person) rest.decidedBy = entry.personName;
  const only = (query: Query, text: string | undefined): ReactNode =>
    text && (
      <Link to={adminPath("audit", query)} title="Show only these entries">
        {text}
      </Link>
    );
  return (
    <div className="audit-details">
      <Facts
        facts={{
          Time: new Date(entry.at).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "long" }),
          Person: only({ person }, entry.personName),
          Subject: entry.subject,
          Agent: only({ agent }, agentName),
          Thread: only({ thread: threadId }, threadId),
          From: entry.surface,
          Outcome: entry.outcome,
        }}
      />
      {values && (
        <div>
          <h3>Arguments</h3>
          <ArgumentList threadId={threadId} values={values} stored={undefined} />
        </div>
      )}
      {Object.keys(rest).length > 0 && (
        <div>
          <h3>Details</h3>
          <ArgumentList threadId={threadId} values={rest} stored={undefined} />
        </div>
      )}
    </div>
  );
}
