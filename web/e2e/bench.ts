// Streams through many chats at once, on the release binary. Arguments are the numbers of chats. Linux only.

import { fork } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { get, type IncomingMessage } from "node:http";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { scriptedConfig, Server } from "./support/index.ts";

const CHUNKS = 500;
const CHUNKS_PER_SECOND = 50;
const CLOCK_TICKS_PER_SECOND = 100;

interface Chat {
  firstTokenMs: number;
  relayMs: number[];
  whole: boolean;
}

function millisecondsSince(time: bigint): number {
  return Number(process.hrtime.bigint() - time) / 1e6;
}

async function follow(server: Server): Promise<{ id: string; events: IncomingMessage }> {
  const { id } = await server.api<{ id: string }>("POST", "/api/threads", {});
  const headers = { authorization: `Bearer ${server.token}` };
  const request = get(`${server.url}/api/threads/${id}/events`, { headers, agent: false });
  const [events] = (await once(request, "response")) as [IncomingMessage];
  return { id, events };
}

async function chat(server: Server, id: string, events: IncomingMessage): Promise<Chat> {
  const result: Chat = { firstTokenMs: NaN, relayMs: [], whole: true };
  const start = process.hrtime.bigint();
  const lines = createInterface(events).on("line", (line) => {
    for (const [, number = "", sentAt = ""] of line.matchAll(/(\d+)@(\d+) /g)) {
      if (result.relayMs.length === 0) result.firstTokenMs = millisecondsSince(start);
      result.whole &&= Number(number) === result.relayMs.length;
      result.relayMs.push(millisecondsSince(BigInt(sentAt)));
    }
    if (line.includes('"turn.ended"')) lines.close();
  });
  await Promise.all([once(lines, "close"), server.api("POST", `/api/threads/${id}/messages`, { text: "Go" })]);
  events.destroy();
  return { ...result, whole: result.whole && result.relayMs.length === CHUNKS };
}

function percentile(values: number[], share: number): number {
  return Number(Float64Array.from(values).sort()[Math.ceil(share * values.length) - 1]?.toFixed(1));
}

function cpuSeconds(server: Server): number {
  const fields = readFileSync(`/proc/${server.pid}/stat`, "utf8").split(") ")[1]?.split(" ") ?? [];
  return (Number(fields[11]) + Number(fields[12])) / CLOCK_TICKS_PER_SECOND;
}

function peakMiB(server: Server): number {
  return Math.round(Number(/VmHWM:\s+(\d+)/.exec(readFileSync(`/proc/${server.pid}/status`, "utf8"))?.[1]) / 1024);
}

async function measure(server: Server, count: number): Promise<Record<string, number>> {
  const threads = await Promise.all(Array.from({ length: count }, () => follow(server)));
  const cpuBefore = cpuSeconds(server);
  const chats = await Promise.all(threads.map(({ id, events }) => chat(server, id, events)));
  const relayMs = chats.flatMap((one) => one.relayMs);
  const firstTokenMs = chats.map((one) => one.firstTokenMs);
  return {
    chats: count,
    whole: chats.filter((one) => one.whole).length,
    "first token p50, ms": percentile(firstTokenMs, 0.5),
    "relay p50, ms": percentile(relayMs, 0.5),
    "relay p99, ms": percentile(relayMs, 0.99),
    "CPU s per 10,000 chunks": Number((((cpuSeconds(server) - cpuBefore) * 10_000) / relayMs.length).toFixed(2)),
    "peak MiB": peakMiB(server),
  };
}

const model = fork(join(import.meta.dirname, "bench-model.ts"), [CHUNKS, CHUNKS_PER_SECOND].map(String));
const [port] = (await once(model, "message")) as [number];
const server = await Server.start({
  config: scriptedConfig(`http://127.0.0.1:${port}`),
  program: "../release/sidelight",
});
try {
  await measure(server, 1);
  const rows = [];
  for (const count of process.argv.length > 2 ? process.argv.slice(2).map(Number) : [1, 100]) {
    rows.push(await measure(server, count));
  }
  console.table(rows);
} finally {
  model.disconnect();
  await server.stop();
}
