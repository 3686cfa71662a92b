/**
 * The suite's "client": it starts Sidelight with the scenario's server, and then does what a person would, through the
 * HTTP API. It speaks no MCP and no OAuth of its own.
 */

import { setTimeout as pause } from "node:timers/promises";
import type { Ask, ConnectionList, McpConnection, PromptList, Thread } from "@sidelight/client";
import { Server } from "../support/server.ts";

interface Call {
  name: string;
  arguments: object;
}

interface Context {
  client_id?: string;
  client_secret?: string;
  toolCalls?: Call[];
}

const POLL_MS = 200;
/** The suite expects this address, and never fetches it. */
const CLIENT_DOCUMENT = "https://conformance-test.local/client-metadata.json";

const context = JSON.parse(process.env.MCP_CONFORMANCE_CONTEXT ?? "{}") as Context;
const oauth = {
  client_id: context.client_id,
  client_secret: context.client_secret,
  client_metadata_url: CLIENT_DOCUMENT,
};
const settings = Object.entries(oauth).flatMap(([key, value]) => (value ? [`${key} = ${JSON.stringify(value)}`] : []));
const server = await Server.start({
  config: `[policy]\nallow = ["*"]\n[mcp.suite]\nurl = ${JSON.stringify(process.argv.at(-1))}\noauth = { ${settings.join(", ")} }`,
});

async function settled(): Promise<McpConnection> {
  for (;;) {
    const [connection] = (await server.api<ConnectionList>("GET", "/api/connections")).connections;
    if (connection && connection.state !== "starting") return connection;
    await pause(POLL_MS);
  }
}

/** Follows the issuer's redirect back to Sidelight, as a browser does. */
async function visit(url: string): Promise<void> {
  const response = await fetch(url);
  if (!response.ok) throw new Error(/<p>(.*)<\/p>/.exec(await response.text())?.[1] ?? response.statusText);
}

async function answer(ask: Ask): Promise<void> {
  if (ask.kind === "url") await visit(ask.url);
  else await server.api("POST", `/api/asks/${ask.id}/answer`, { action: "accept", content: plainValues(ask) });
}

/** Something for each field that is required and has no default. */
function plainValues(holder: object): object {
  const schema = ("schema" in holder ? holder.schema : holder) as {
    required?: string[];
    properties?: Record<string, { type?: string; default?: unknown }>;
  };
  const values: Record<string, unknown> = { boolean: true, integer: 1, number: 1, string: "text" };
  const open = (schema.required ?? []).filter((name) => schema.properties?.[name]?.default === undefined);
  return Object.fromEntries(open.map((name) => [name, values[schema.properties?.[name]?.type ?? "string"]]));
}

async function run(call: Call): Promise<void> {
  const { id } = await server.api<Thread>("POST", "/api/threads", {});
  await server.api("POST", `/api/threads/${id}/calls`, { name: `suite.${call.name}`, arguments: call.arguments });
  const seen = new Set<string>();
  for (;;) {
    const thread = await server.api<Thread>("GET", `/api/threads/${id}`);
    const last = thread.messages.at(-1);
    if (last?.ending) return console.log(JSON.stringify(last.parts));
    for (const ask of thread.asks.filter((ask) => !seen.has(ask.id))) {
      seen.add(ask.id);
      await answer(ask);
    }
    await pause(POLL_MS);
  }
}

async function plannedCalls(connection: McpConnection): Promise<Call[]> {
  // The gateway refuses a null that the schema does not allow, so a person leaves that field empty.
  const filled = (fields: object): object => Object.fromEntries(Object.entries(fields).filter(([, v]) => v !== null));
  if (context.toolCalls) return context.toolCalls.map((call) => ({ ...call, arguments: filled(call.arguments) }));
  const { tools } = await server.api<{ tools: { tool: string; inputSchema: object }[] }>("GET", "/api/tools");
  const offered = tools.filter(({ tool }) => connection.tools.some(({ name }) => tool === `suite.${name}`));
  return offered.map(({ tool, inputSchema }) => {
    const name = tool.slice("suite.".length);
    return { name, arguments: plainValues(inputSchema) };
  });
}

async function readResourcesAndPrompts(): Promise<void> {
  await run({ name: "list_resources", arguments: {} });
  await run({ name: "read_resource", arguments: { uri: "file:///path/to/file.txt" } });
  for (const { source, name } of (await server.api<PromptList>("GET", "/api/prompts")).prompts) {
    await server.api("POST", "/api/prompts/text", { source, name });
  }
}

try {
  let connection = await settled();
  for (let signIns = 0; connection.state === "needsSignIn" && signIns < 3; signIns++) {
    await visit((await server.api<{ url: string }>("POST", "/api/connections/suite/sign-in")).url);
    connection = await settled();
  }
  if (connection.state !== "ready") throw new Error(`${connection.state}: ${connection.error}`);
  await Promise.all((await plannedCalls(connection)).map(run));
  if (process.env.MCP_CONFORMANCE_SCENARIO === "http-standard-headers") await readResourcesAndPrompts();
} finally {
  await server.stop();
}
