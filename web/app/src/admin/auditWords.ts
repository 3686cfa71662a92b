import type { AuditAction, AuditEntry } from "@sidelight/client";

export const ACTION_LABELS: Record<AuditAction, string> = {
  call: "Tool call",
  agentTool: "Coding agent’s own tool",
  read: "App read a resource",
  answer: "Approval answered",
  allowed: "Standing approval changed",
  sent: "Sent by an API token",
  signIn: "Sign-in",
  signOut: "Sign-out",
  tokenMinted: "Token made",
  tokenRevoked: "Token revoked",
  browserPaired: "Browser paired",
  browserRevoked: "Browser revoked",
  serverAdded: "Server added",
  serverRemoved: "Server removed",
  invited: "Sign-in link made",
  personChanged: "Person changed",
  agentAdded: "Agent added",
  agentRemoved: "Agent removed",
  auditExported: "Audit log exported",
};

/** It follows the person's name. The object is text that others wrote, so it is drawn apart. */
export type Predicate = [verb: string, object?: string];

export function predicateOf(entry: AuditEntry): Predicate {
  const { action, subject, outcome, details } = entry;
  const isOwn = details.id === entry.person;
  const tokenKind = details.kind === "mcp" ? "MCP" : "API";
  switch (action) {
    case "call":
    case "agentTool":
      return [callVerb(entry), subject];
    case "answer":
      return [answerVerb(entry), subject];
    case "allowed":
      return allowedPredicate(entry);
    case "sent":
      return ["sent a message or ran a tool with the API token", entry.surface.replace(/^token:/, "")];
    case "read":
      return ["had an app read from", subject];
    case "signIn":
      return [`${outcome === "failed" ? "failed to sign in" : "signed in"} with the ${subject}`];
    case "signOut":
      return ["signed out"];
    case "tokenMinted":
      return [`made the ${tokenKind} token`, subject];
    case "tokenRevoked":
      return [`revoked the ${tokenKind} token`, subject];
    case "browserPaired":
      return ["paired the browser", subject];
    case "browserRevoked":
      return ["revoked the browser", subject];
    case "serverAdded":
      return ["added the server", subject];
    case "serverRemoved":
      return ["removed the server", subject];
    case "invited":
      return isOwn ? ["made a sign-in link for another device"] : ["made a sign-in link for", subject];
    case "personChanged":
      if (entry.surface === "identity provider") return ["got their role and groups from the identity provider"];
      return [changeVerb(entry), subject];
    case "agentAdded":
      return ["added the agent", subject];
    case "agentRemoved":
      return ["removed the agent", subject];
    case "auditExported":
      return [`exported the audit log as ${subject === "csv" ? "CSV" : "JSON Lines"}`];
  }
}

function callVerb({ id, action, outcome }: AuditEntry): string {
  const verb = ["denied", "cancelled", "streaming", "pending", "waiting"].includes(outcome) ? "asked to run" : "ran";
  // A step of a browser task has the id `{call}.{number}`.
  return action === "call" && id.includes(".") ? `${verb} a step of` : verb;
}

function answerVerb({ outcome, details: { answer } }: AuditEntry): string {
  if (outcome === "denied") return "denied";
  if (outcome !== "answered") return "did not answer the request for";
  const given = answer && typeof answer === "object" && !Array.isArray(answer) ? answer : {};
  if (given.decision !== "allow") return "answered the request for";
  return given.remember === true ? "chose to always allow" : "approved";
}

function allowedPredicate({ subject, details }: AuditEntry): Predicate {
  const text = (key: string): string | undefined => (typeof details[key] === "string" ? details[key] : undefined);
  switch (subject) {
    case "site":
      return ["chose to always allow browser steps on", text("site")];
    case "site access":
      return ["gave their browser’s extension access to", text("site")];
    case "agent option":
      return ["changed the agent’s option", text("option")];
    case "apps' calls":
      return ["changed which apps may call tools unasked"];
    case "apps' messages":
      return ["changed which apps may send messages unasked"];
    default:
      return ["changed what runs unasked:", subject];
  }
}

function changeVerb({ details }: AuditEntry): string {
  if (typeof details.disabled === "boolean") return details.disabled ? "disabled" : "enabled";
  const changed = ["name", "email", "role", "groups", "budget"].filter(
    (field) => field in details || (field === "budget" && details.usualBudget === true),
  );
  return changed.length > 0 ? `changed the ${new Intl.ListFormat("en-GB").format(changed)} of` : "changed";
}

/** Nothing for an outcome that the sentence tells already. */
export function outcomeBadge({ action, outcome }: AuditEntry): { label: string; tone?: string } | undefined {
  if (outcome === "done" || (action === "answer" && ["answered", "denied"].includes(outcome))) return undefined;
  const label = outcome === "unknown" ? "Outcome unknown" : outcome.charAt(0).toUpperCase() + outcome.slice(1);
  return { label, tone: { failed: "danger", denied: "warning" }[outcome] };
}
