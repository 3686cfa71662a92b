// Calls a mini app's tool in Chromium, one call after another, on the release binary. The argument is the number of calls.
//
// Each is a hand call with no model, timed by the caller: from sending `POST /api/threads/{id}/calls` until the event with
// the app's result arrives. So it includes HTTP, starting a turn, the gateway's checks, every commit to SQLite, the
// socket, the page drawing the call, and `postMessage` to a frame in another process and back.

import { once } from "node:events";
import { Agent, type ClientRequest, type IncomingMessage, request } from "node:http";
import { createInterface } from "node:readline";
import { setTimeout as pause } from "node:timers/promises";
import { connectedGuest, serveGuests } from "./guests/index.ts";
import { scriptedConfig, Stack } from "./support/index.ts";

const CALLS = Number(process.argv[2] ?? 300);
const WARM_UP_CALLS = 20;
/** So that a call does not queue behind the drawing of the last one. */
const GAP_MS = 50;

interface ThreadEvent {
  type: string;
  part?: { kind: string; result?: unknown };
}

function percentile(values: number[], share: number): number {
  return Number(Float64Array.from(values).sort()[Math.ceil(share * values.length) - 1]?.toFixed(1));
}

const guests = await serveGuests();
const app = `[apps.stock]\nname = "Stock"\nurl = "${guests.url}/v3.html"\ntrusted = true\n`;
const stack = await Stack.start({ config: (url) => scriptedConfig(url) + app, program: "../release/sidelight" });
const agent = new Agent({ keepAlive: true, noDelay: true });
try {
  const { server } = stack;
  const { id } = await server.api<{ id: string }>("POST", "/api/threads", { appId: "stock" });
  await connectedGuest(await stack.openPage({ path: `/apps/stock?chat=${id}` }));

  const headers = { authorization: `Bearer ${server.token}`, "content-type": "application/json" };
  const start = (method: string, path: string): ClientRequest =>
    request(`${server.url}/api/threads/${id}/${path}`, { method, headers, agent });
  const [stream] = (await once(start("GET", "events").end(), "response")) as [IncomingMessage];
  const lines = createInterface(stream)[Symbol.asyncIterator]();

  async function next(wanted: (event: ThreadEvent) => boolean): Promise<ThreadEvent> {
    for (;;) {
      const line = await lines.next();
      if (line.done) throw new Error("The events ended.");
      const event = line.value.startsWith("data:") ? (JSON.parse(line.value.slice(5)) as ThreadEvent) : undefined;
      if (event && wanted(event)) return event;
    }
  }

  async function call(): Promise<number> {
    const began = performance.now();
    const sent = start("POST", "calls").end(JSON.stringify({ name: "stock_count", arguments: {} }));
    const accepted = (once(sent, "response") as Promise<[IncomingMessage]>).then(([response]) => {
      if (response.resume().statusCode !== 202) throw new Error(`The call was refused with ${response.statusCode}.`);
    });
    const answered = next(({ part }) => part?.result !== undefined).then((event) => ({ event, at: performance.now() }));
    const [{ event, at }] = await Promise.all([answered, accepted]);
    if (!JSON.stringify(event).includes("There are 40 bolts"))
      throw new Error(`Wrong result: ${JSON.stringify(event)}`);
    await next(({ type }) => type === "turn.ended");
    return at - began;
  }

  const times: number[] = [];
  for (let count = 0; count < WARM_UP_CALLS + CALLS; count++) {
    await pause(count === 0 ? 1000 : GAP_MS);
    times.push(await call());
  }
  const measured = times.slice(WARM_UP_CALLS);
  console.table([{ calls: CALLS, "median, ms": percentile(measured, 0.5), "p99, ms": percentile(measured, 0.99) }]);
  lines.return?.();
} finally {
  agent.destroy();
  await Promise.all([stack.stop(), guests.stop()]);
}
