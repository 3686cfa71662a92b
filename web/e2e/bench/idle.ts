// Holds many signed-in sockets open, each following a thread of its own.
//
// - The server restarts after the threads are made, so memory per socket includes its thread and its share of a person.
// - The quiet time is longer than the server's heartbeat, on which it checks each socket's session.
// - Another person's turns are timed before and among the sockets, to show what those cost everybody else.

import { setTimeout as sleep } from "node:timers/promises";
import { chosenStore, counts } from "./lib/command.ts";
import { inviteCrowd, openTabs, TABS_PER_PERSON } from "./lib/crowd.ts";
import { type Figures, median, printColumns, repeat, sum } from "./lib/figures.ts";
import { Installation, STORE_NAMES } from "./lib/installation.ts";
import { Person } from "./lib/person.ts";
import { Tab } from "./lib/tab.ts";
import { memoryMiB } from "./lib/usage.ts";

const QUIET_MS = 25_000;
const TURNS = 50;

const [count] = counts(5_000);
const store = chosenStore ?? "sqlite";

async function timeTurns(installation: Installation, person: Person): Promise<{ firstTokenMs: number; cpuMs: number }> {
  const tab = await Tab.open(person, await person.newThread());
  let times: number[] = [];
  const cpu = await installation.cpuDuring(async () => (times = await repeat(TURNS, () => tab.firstTokenMs())));
  tab.close();
  return { firstTokenMs: median(times), cpuMs: cpu.server / TURNS };
}

async function measure(installation: Installation): Promise<Figures> {
  const server = installation.server();
  const members = await inviteCrowd(installation, count);
  await installation.restart();
  const busy = await Person.invite(server, "Busy member");
  await timeTurns(installation, busy);
  const alone = await timeTurns(installation, busy);

  const before = memoryMiB(server.pid, "VmRSS");
  const tabs: Tab[] = [];
  for (const member of members) {
    tabs.push(...(await openTabs(member)));
    member.person.hangUp();
  }
  const heartbeats = (): number => sum(tabs.map(({ heard }) => heard.heartbeat ?? 0));
  const earlier = heartbeats();
  const cpu = await installation.cpuDuring(() => sleep(QUIET_MS));
  const [after, beats] = [memoryMiB(server.pid, "VmRSS"), heartbeats() - earlier];

  const answers = await Promise.allSettled(tabs.map((tab) => tab.ping()));
  const open = answers.filter(({ status }) => status === "fulfilled").length;
  if (open < count) process.exitCode = 1;
  const among = await timeTurns(installation, busy);
  for (const tab of tabs) tab.close();
  return {
    "still open and answering": open,
    "RSS before, MiB": before,
    "RSS with them, MiB": after,
    "RSS per socket, KiB": ((after - before) * 1024) / count,
    "heartbeats while quiet": beats,
    "CPU while quiet, % of a core": (cpu.server * 100) / QUIET_MS,
    ...(cpu.postgres !== undefined && { "  PostgreSQL": (cpu.postgres * 100) / QUIET_MS }),
    "another person's first token, ms": among.firstTokenMs,
    "  with no idle sockets, ms": alone.firstTokenMs,
    "CPU for their turn, ms": among.cpuMs,
    "  with no idle sockets, CPU ms": alone.cpuMs,
  };
}

printColumns(`${STORE_NAMES[store]}: ${TABS_PER_PERSON} sockets a person, quiet for ${QUIET_MS / 1000} s`, {
  [`${count} sockets`]: await Installation.with({ store }, measure),
});
