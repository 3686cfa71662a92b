import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { CLOSING, type Job } from "./job.ts";
import type { Witness } from "./witness.ts";

interface ChatMessage {
  role: string;
  content?: unknown;
  tool_calls?: { id: string }[];
  tool_call_id?: string;
}

/** An OpenAI-compatible model that plays the job which the latest prompt names, so a restart cannot put it out of step. */
export class JobModel {
  readonly jobs = new Map<string, Job>();
  private readonly http = createServer((request, response) => {
    // The server can die in the middle of its request.
    this.answer(request, response).catch(() => response.destroy());
  });

  constructor(private readonly witness: Witness) {}

  async listen(): Promise<string> {
    await once(this.http.listen(0, "127.0.0.1"), "listening");
    return `http://127.0.0.1:${(this.http.address() as AddressInfo).port}`;
  }

  stop(): void {
    this.http.close().closeAllConnections();
  }

  private async answer(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const { messages } = (await json(request)) as { messages: ChatMessage[] };
    this.checkResults(messages);
    const named = ({ role, content }: ChatMessage): string | undefined =>
      role === "user"
        ? JSON.stringify(content)
            .match(/(?<=Play )job-\d+/g)
            ?.at(-1)
        : undefined;
    const prompt = messages.findLast(named);
    const job = prompt && this.jobs.get(named(prompt) ?? "");
    if (!job) return void response.writeHead(400).end("The prompt names no job.");

    response.writeHead(200, { "content-type": "text/event-stream", connection: "close" });
    const send = (delta: object, reason: string | null = null): void =>
      void response.write(
        `data: ${JSON.stringify({ id: job.id, choices: [{ index: 0, delta, finish_reason: reason }] })}\n\n`,
      );
    const hasCalled = messages.slice(messages.indexOf(prompt)).some(({ role }) => role === "tool");
    for (const content of hasCalled ? [CLOSING] : job.words) {
      if (response.destroyed) return;
      send({ content });
      await sleep(job.paceMs);
    }
    const call = hasCalled ? undefined : job.call;
    if (call) {
      const start = { index: 0, id: `call_${job.id}`, type: "function", function: { name: call.name, arguments: "" } };
      send({ tool_calls: [start] });
      for (const piece of JSON.stringify(call.arguments).match(/.{1,40}/g) ?? []) {
        send({ tool_calls: [{ index: 0, function: { arguments: piece } }] });
        await sleep(job.paceMs);
      }
    } else if (job.isStopped) return;
    send({}, call ? "tool_calls" : "stop");
    response.end("data: [DONE]\n\n");
  }

  /** Vendors refuse a history in which a call has no result, or two. */
  private checkResults(messages: ChatMessage[]): void {
    const calls = messages.flatMap(({ tool_calls = [] }) => tool_calls.map(({ id }) => id)).join();
    const results = messages.flatMap(({ tool_call_id }) => tool_call_id ?? []).join();
    if (calls !== results)
      this.witness.violated("outcome", `the model got the calls ${calls} with results for ${results}`);
  }
}
