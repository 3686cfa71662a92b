// An OpenAI-compatible model for the benchmark. Each chunk carries its number and the time at which it was sent.

import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";

const [chunks = 0, perSecond = 0] = process.argv.slice(2).map(Number);

function event(delta: object, reason: string | null): string {
  return `data: ${JSON.stringify({ id: "bench", choices: [{ index: 0, delta, finish_reason: reason }] })}\n\n`;
}

const server = createServer((request, response) => {
  const stream = async (): Promise<void> => {
    response.writeHead(200, { "content-type": "text/event-stream" });
    const start = performance.now();
    for (let chunk = 0; chunk < chunks; chunk++) {
      response.write(event({ content: `${chunk}@${process.hrtime.bigint()} ` }, null));
      await sleep(start + ((chunk + 1) * 1000) / perSecond - performance.now());
    }
    response.end(`${event({}, "stop")}data: [DONE]\n\n`);
  };
  request.resume().on("end", () => void stream());
});
server.listen(0, "127.0.0.1", () => process.send?.((server.address() as AddressInfo).port));
process.on("disconnect", () => process.exit());
