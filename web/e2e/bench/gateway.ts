// Calls a trivial MCP tool on stdio, one call at a time: directly, and in three ways through Sidelight, where the policy
// allows it and it is stored and audited.
//
// - Directly and through `/mcp`, the official SDK makes and times the call.
// - A model's call is timed at the model, from sending it until the request with its result has arrived.
// - A call by hand runs from its HTTP request to its result's event on the socket.
// - CPU is all that the server did meanwhile. A call by hand or through `/mcp` is a turn too; a model makes 20 in each.

import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import type { AuditPage, Event } from "../../client/src/generated/protocol.ts";
import { callForText, connectOutsideClient } from "../extension/drivers.ts";
import { serversReady } from "../support/apps.ts";
import { McpServers } from "../support/index.ts";
import { requireResult, timeModelCalls, toolParts } from "./lib/calls.ts";
import { chosenStore, counts, type Store } from "./lib/command.ts";
import { elapsedMs, type Figures, repeat, rounded, spread, sum } from "./lib/figures.ts";
import { Installation, STORE_NAMES } from "./lib/installation.ts";
import { Person } from "./lib/person.ts";
import { Tab } from "./lib/tab.ts";

const BATCH = 20;
const WARM_UP_BATCHES = 5;
const ECHO = { text: "Hello" };

/** Makes `BATCH` calls, and gives their times. */
type Way = () => Promise<number[]>;

const batches = Math.ceil(counts(1_000)[0] / BATCH);
const mcp = new McpServers();

function bySdk(client: Client, name: string): Way {
  const call = async (): Promise<void> => {
    const text = await callForText(client, name, ECHO);
    if (!text.includes(ECHO.text)) throw new Error(`Wrong result: ${text}`);
  };
  return () => repeat(BATCH, () => elapsedMs(call));
}

function hasResult(event: Event): boolean {
  if (event.type === "part.set") return event.part.kind === "tool" && event.part.result !== undefined;
  return event.type === "snapshot";
}

async function byHand(person: Person): Promise<number[]> {
  const tab = await Tab.open(person, await person.newThread());
  const times = await repeat(BATCH, () => tab.msUntil(hasResult, "calls", { name: "lab_echo", arguments: ECHO }));
  tab.close();
  for (const part of toolParts(await person.thread(tab.threadId))) requireResult(part, ECHO.text);
  return times;
}

async function countAudited(admin: Person): Promise<number> {
  const pages = await admin.pages<AuditPage>("/api/admin/audit?action=call&limit=1000");
  return sum(pages.map(({ entries }) => entries.length));
}

async function measureDirectly(): Promise<Figures> {
  const client = new Client({ name: "bench", version: "1" }, { versionNegotiation: { mode: "legacy" } });
  await client.connect(new StdioClientTransport({ ...mcp.entry("lab"), env: {} }));
  try {
    const way = bySdk(client, "echo");
    await repeat(WARM_UP_BATCHES, way);
    return spread((await repeat(batches, way)).flat());
  } finally {
    await client.close();
  }
}

async function measureWay(installation: Installation, way: Way): Promise<Figures> {
  const admin = await Person.invite(installation.server(), "Auditor", "admin");
  await repeat(WARM_UP_BATCHES, way);
  const auditedBefore = await countAudited(admin);
  let times: number[] = [];
  const cpu = await installation.cpuDuring(async () => (times = (await repeat(batches, way)).flat()));
  const audited = (await countAudited(admin)) - auditedBefore;
  if (audited !== times.length) process.exitCode = 1;
  return {
    ...spread(times),
    "server CPU, ms": rounded(cpu.server / times.length),
    ...(cpu.postgres !== undefined && { "PostgreSQL CPU, ms": rounded(cpu.postgres / times.length) }),
    audited,
  };
}

async function measureThrough(installation: Installation): Promise<Record<string, Figures>> {
  const person = await Person.invite(installation.server(), "Member");
  await serversReady({ server: person });
  const { client } = await connectOutsideClient(person);
  const calls = Array.from({ length: BATCH }, () => ({ name: "lab_echo", arguments: ECHO }));
  try {
    return {
      "by a model": await measureWay(installation, () => timeModelCalls(installation.model, person, calls, ECHO.text)),
      "by hand": await measureWay(installation, () => byHand(person)),
      "through /mcp": await measureWay(installation, bySdk(client, "lab_echo")),
    };
  } finally {
    await client.close();
  }
}

try {
  const rows: Record<string, Figures> = { Directly: await measureDirectly() };
  const config = `${mcp.table("lab")}[policy]\nallow = ["lab.echo"]\n`;
  const stores: Store[] = chosenStore ? [chosenStore] : ["sqlite", "postgres"];
  for (const store of stores) {
    const ways = await Installation.with({ store, config }, measureThrough);
    for (const [way, figures] of Object.entries(ways)) rows[`${STORE_NAMES[store]}, ${way}`] = figures;
  }
  console.log(`Per call, of ${batches * BATCH} each`);
  console.table(rows);
} finally {
  await mcp.stop();
}
