// Calls a mini app's tool in Chromium. The argument is the number of calls of each kind.
//
// "Recorded" is a call's stored end less its stored start, which are whole milliseconds: from the gateway to the app and
// back. It includes the commit that marks the call as running, the socket, `postMessage` to a frame in another process,
// the way back, and whatever the page draws meanwhile.
//
// - The scripted model makes its calls in turns of 50. It ends each answer 100 ms after it began, so the page has drawn
//   the call's row by then, as it has with a real model.
// - A hand call has a turn of its own, whose start the page is drawing as the request arrives. "Whole" is timed by the
//   caller, from `POST /api/threads/{id}/calls` to the event with the result, so it adds HTTP and every other commit.

import { once } from "node:events";
import { Agent, type ClientRequest, type IncomingMessage, request } from "node:http";
import { createInterface } from "node:readline";
import { setTimeout as pause } from "node:timers/promises";
import { connectedGuest, serveGuests } from "../guests/index.ts";
import { scriptedConfig, Stack } from "../support/index.ts";
import { counts, program } from "./lib/command.ts";
import { type Figures, spread } from "./lib/figures.ts";

const [CALLS] = counts(200);
const WARM_UP_CALLS = 20;
const CALLS_PER_TURN = 50;
const GAP_MS = 100;
const CALL = { name: "stock_count", arguments: {} };

interface ThreadEvent {
  type: string;
  part?: { kind: string; result?: unknown; startedAt: number; endedAt: number };
}

function summary(times: number[]): Figures {
  const measured = times.slice(WARM_UP_CALLS);
  return { calls: measured.length, ...spread(measured) };
}

const guests = await serveGuests();
const app = `[apps.stock]\nname = "Stock"\nurl = "${guests.url}/v3.html"\ntrusted = true\n`;
const stack = await Stack.start({ config: (url) => scriptedConfig(url) + app, program });
const agent = new Agent({ keepAlive: true, noDelay: true });
try {
  const { server } = stack;
  const { id } = await server.api<{ id: string }>("POST", "/api/threads", { appId: "stock" });
  await connectedGuest(await stack.openPage({ path: `/apps/stock?chat=${id}` }));

  const headers = { authorization: `Bearer ${server.token}`, "content-type": "application/json" };
  const start = (method: string, path: string): ClientRequest =>
    request(`${server.url}/api/threads/${id}/${path}`, { method, headers, agent });
  const [stream] = (await once(start("GET", "events").end(), "response")) as [IncomingMessage];
  const reader = createInterface(stream);
  const lines = reader[Symbol.asyncIterator]();

  async function next(wanted: (event: ThreadEvent) => boolean): Promise<ThreadEvent> {
    for (;;) {
      const line = await lines.next();
      if (line.done) throw new Error("The events ended.");
      const event = line.value.startsWith("data:") ? (JSON.parse(line.value.slice(5)) as ThreadEvent) : undefined;
      if (event && wanted(event)) return event;
    }
  }

  async function nextResult(): Promise<number> {
    const { part } = await next(({ part }) => part?.result !== undefined);
    if (!JSON.stringify(part).includes("There are 40 bolts")) throw new Error(`Wrong result: ${JSON.stringify(part)}`);
    return Number(part?.endedAt) - Number(part?.startedAt);
  }

  const byModel: number[] = [];
  while (byModel.length < WARM_UP_CALLS + CALLS) {
    const count = Math.min(CALLS_PER_TURN, WARM_UP_CALLS + CALLS - byModel.length);
    const gates = Array.from({ length: count }, (_, index) => `call-${byModel.length + index}`);
    await stack.model.reply(...gates.map((gate) => [{ call: CALL }, { gate }]), [{ text: "Done" }]);
    await server.api("POST", `/api/threads/${id}/messages`, { text: "Count" });
    for (const gate of gates) {
      await next(({ part }) => part?.kind === "tool");
      await pause(GAP_MS);
      const [recorded] = await Promise.all([nextResult(), stack.model.release(gate)]);
      byModel.push(recorded);
    }
    await next(({ type }) => type === "turn.ended");
  }

  const byHand: number[] = [];
  const whole: number[] = [];
  while (byHand.length < WARM_UP_CALLS + CALLS) {
    await pause(GAP_MS);
    const began = performance.now();
    const [response] = (await once(start("POST", "calls").end(JSON.stringify(CALL)), "response")) as [IncomingMessage];
    if (response.resume().statusCode !== 202) throw new Error(`The call was refused with ${response.statusCode}.`);
    byHand.push(await nextResult());
    whole.push(performance.now() - began);
    await next(({ type }) => type === "turn.ended");
  }

  console.table({
    "By the model, recorded": summary(byModel),
    "By hand, recorded": summary(byHand),
    "By hand, whole": summary(whole),
  });
  reader.close();
} finally {
  agent.destroy();
  await Promise.all([stack.stop(), guests.stop()]);
}
