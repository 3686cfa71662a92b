// Streams through many chats that start together, each on a socket of its own. Each case has a fresh server and store.
//
// - First token runs from the moment when all the messages are sent. Relay is a chunk's arrival less its send time.
// - "Stored" counts the answers that a restarted server gives back exactly as their sockets got them.
// - With two instances, half of the people have their home on each. "Forwarded" sends every socket and request to the
//   instance that is not its person's home.

import type { Thread } from "../../client/src/generated/protocol.ts";
import { metric } from "../instances/deployment.ts";
import { Chunks } from "./lib/chunks.ts";
import { now } from "./lib/clock.ts";
import { chosenStore, counts, flags, oneOf, refuse } from "./lib/command.ts";
import { inviteCrowd, type Member, openTabs, TABS_PER_PERSON } from "./lib/crowd.ts";
import { type Figures, median, percentile, printColumns, repeat, sum } from "./lib/figures.ts";
import { Installation, STORE_NAMES } from "./lib/installation.ts";
import { Person } from "./lib/person.ts";
import { Tab } from "./lib/tab.ts";
import { memoryMiB } from "./lib/usage.ts";

const SCRIPT = { chunks: 500, perSecond: 50 };

interface Chat {
  tab: Tab;
  chunks: Chunks;
}

const instances = Number(oneOf("--instances", flags.instances ?? "1", ["1", "2"]));
const store = chosenStore ?? (instances === 1 ? "sqlite" : "postgres");
if (instances > 1 && store === "sqlite") refuse("Two instances need PostgreSQL.");

async function warmUp({ servers, model }: Installation): Promise<void> {
  for (const server of servers) {
    const person = await Person.invite(server, "Early member");
    const tab = await Tab.open(person, await person.newThread());
    await model.during({ chunks: SCRIPT.chunks, perSecond: 2_000 }, () => tab.turn());
    tab.close();
  }
}

async function openChats(members: Member[]): Promise<Chat[]> {
  const tabs = await repeat(members.length, (index) => openTabs(members[index] as Member));
  return tabs.flat().map((tab) => {
    const chunks = new Chunks(SCRIPT.chunks);
    tab.skim = (bytes, start, end) => chunks.read(bytes, start, end);
    return { tab, chunks };
  });
}

/** Returns how many ended well and intact. */
async function runTurns(chats: Chat[]): Promise<number> {
  const outcomes = await Promise.allSettled(chats.map(({ tab }) => tab.turn()));
  const failure = outcomes.find((outcome) => outcome.status === "rejected");
  if (failure) console.error(`The first chat that failed: ${failure.reason}`);
  return chats.filter(({ chunks }, index) => chunks.areIntact && outcomes[index]?.status === "fulfilled").length;
}

function answerOf({ messages }: Thread): string | undefined {
  const part = messages.at(-1)?.parts[0];
  return part?.kind === "text" ? part.text : undefined;
}

async function countStored(installation: Installation, chats: Chat[]): Promise<number> {
  for (const { tab } of chats) {
    tab.close();
    tab.person.hangUp();
  }
  await installation.restart();
  let stored = 0;
  for (const { tab, chunks } of chats) if (answerOf(await tab.person.thread(tab.threadId)) === chunks.text) stored++;
  return stored;
}

async function measure(installation: Installation, count: number, isForwarded: boolean): Promise<Figures> {
  const { servers, model } = installation;
  await warmUp(installation);
  const members = await inviteCrowd(installation, count);
  if (isForwarded)
    members.forEach((member, index) => (member.person = member.person.at(installation.server(index + 1))));
  const chats = await openChats(members);

  let [began, ended, intact] = [0, 0, 0];
  const cpu = await installation.cpuDuring(() =>
    model.during(SCRIPT, async () => {
      began = now();
      intact = await runTurns(chats);
      ended = now();
    }),
  );

  const peakMiB = sum(servers.map(({ pid }) => memoryMiB(pid, "VmHWM")));
  const mailBytes = sum(await Promise.all(servers.map((server) => metric(server, "mail_bytes_total"))));
  const stored = await countStored(installation, chats);
  if (intact < count || stored < count) process.exitCode = 1;
  const relayMs = chats.flatMap(({ chunks }) => chunks.relayMs);
  const per10000 = (ms: number): number => (ms * 10) / relayMs.length;
  return {
    intact,
    stored,
    "first token p50, ms": median(chats.map(({ chunks }) => chunks.firstAt - began)),
    "relay p50, ms": median(relayMs),
    "relay p99, ms": percentile(relayMs, 0.99),
    "until the last has ended, s": (ended - began) / 1000,
    "CPU s per 10,000 chunks: server": per10000(cpu.server),
    ...(cpu.postgres !== undefined && { "  PostgreSQL": per10000(cpu.postgres) }),
    "  model and clients": per10000(cpu.load),
    [instances > 1 ? "peak RSS of both, MiB" : "peak RSS, MiB"]: peakMiB,
    ...(instances > 1 && { "passed between instances, MiB": mailBytes / 2 ** 20 }),
    "tabs told to refresh": chats.filter(({ tab }) => tab.heard.refresh).length,
  };
}

const cases: Record<string, Figures> = {};
for (const count of counts(1, 100, 1_000)) {
  for (const route of instances > 1 ? ["at home", "forwarded"] : [count === 1 ? "chat" : "chats"]) {
    cases[`${count} ${route}`] = await Installation.with({ store, instances }, (installation) =>
      measure(installation, count, route === "forwarded"),
    );
  }
}
const setting = `${STORE_NAMES[store]}, ${instances > 1 ? "two instances" : "one instance"}`;
printColumns(
  `${setting}: ${SCRIPT.chunks} chunks at ${SCRIPT.perSecond} a second, ${TABS_PER_PERSON} chats a person`,
  cases,
);
