// An OpenAI-compatible model that costs little. It parses no request, and plays the script that its parent last sent.

import { createServer, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { now } from "./clock.ts";
import type { Observed, Script } from "./model.ts";

/** Room for every chat to connect at once. */
const BACKLOG = 4096;

let script: Script = {};
let observed: Observed = { callMs: [], promptBytes: 0 };
let callsMade = 0;
let calledAt: number | undefined;

function event(delta: object, reason: string | null): string {
  return `data: ${JSON.stringify({ id: "bench", choices: [{ index: 0, delta, finish_reason: reason }] })}\n\n`;
}

function ending(reason: string): string {
  return `${event({}, reason)}data: [DONE]\n\n`;
}

const [BEFORE_TEXT, AFTER_TEXT] = event({ content: "TEXT" }, null).split("TEXT");

/** Each chunk is its number, "@", the microsecond at which it was sent, and a space. */
function stream(response: ServerResponse, { chunks = 1, perSecond = Infinity }: Script): void {
  response.flushHeaders();
  const began = now();
  let sent = 0;
  const sendDue = (): void => {
    const time = now();
    let framed = "";
    // A late timer catches up, so that the rate holds on a busy machine.
    do {
      const text = `${BEFORE_TEXT}${sent++}@${Math.round(time * 1000)} ${AFTER_TEXT}`;
      framed += `${text.length.toString(16)}\r\n${text}\r\n`;
    } while (sent < chunks && began + (sent * 1000) / perSecond <= time);
    // `response.write` would frame it too, but queues four pieces and a tick for each chunk.
    response.socket?.write(framed, "latin1");
    if (sent === chunks) response.end(ending("stop"));
    else setTimeout(sendDue, Math.ceil(began + (sent * 1000) / perSecond - time));
  };
  sendDue();
}

function answer(response: ServerResponse): void {
  if (calledAt !== undefined) observed.callMs.push(now() - calledAt);
  calledAt = undefined;
  response.writeHead(200, { "content-type": "text/event-stream" });
  const call = script.calls?.shift();
  if (!call) return stream(response, script);
  const named = { name: call.name, arguments: JSON.stringify(call.arguments) };
  const body = event(
    { tool_calls: [{ index: 0, id: `call_${callsMade++}`, type: "function", function: named }] },
    null,
  );
  calledAt = now();
  response.end(body + ending("tool_calls"));
}

const server = createServer({ keepAliveTimeout: 0 }, (request, response) => {
  observed.promptBytes = Number(request.headers["content-length"]);
  request.resume().on("end", () => answer(response));
});
server.listen(0, "127.0.0.1", BACKLOG, () => process.send?.((server.address() as AddressInfo).port));
process.on("message", (next: Script) => {
  process.send?.(observed);
  [script, observed] = [next, { callMs: [], promptBytes: 0 }];
});
process.on("disconnect", () => process.exit());
