import type { IncomingMessage, ServerResponse } from "node:http";
import { buffer } from "node:stream/consumers";
import type { ModelRequest } from "../support/index.ts";
import { serve } from "./http.ts";
import { type Piece, type Pieces, pour } from "./pieces.ts";

type Heard = ModelRequest["body"] & { tools: { function: { name: string; description: string } }[] };

export function event(delta: object, reason: string | null = null): string {
  return `data: ${JSON.stringify({ id: "limits", choices: [{ index: 0, delta, finish_reason: reason }] })}\n\n`;
}

export const FINISH = `${event({}, "stop")}data: [DONE]\n\n`;
export const FINISH_CALLS = `${event({}, "tool_calls")}data: [DONE]\n\n`;

let calls = 0;

export function* callEvents(name: string, args: Iterable<string>, index = 0): Generator<string> {
  yield event({ tool_calls: [{ index, id: `call_${++calls}`, type: "function", function: { name, arguments: "" } }] });
  for (const piece of args) yield event({ tool_calls: [{ index, function: { arguments: piece } }] });
}

/** An OpenAI-compatible model whose answers need not end, which those of `scripted-model` must. Unprompted, it says "OK". */
export class StreamingModel {
  url = "";
  readonly answers: Pieces[] = [];
  /** The body of the latest request. */
  heard: Buffer = Buffer.alloc(0);

  static async start(signal: AbortSignal): Promise<StreamingModel> {
    const model = new StreamingModel();
    model.url = await serve((request, response) => void model.answer(request, response), signal);
    return model;
  }

  get request(): Heard {
    return JSON.parse(this.heard.toString()) as Heard;
  }

  /** Its next answer calls a tool. */
  willCall(name: string, args: Iterable<string>): void {
    function* answer(): Generator<Piece> {
      yield* callEvents(name, args);
      yield FINISH_CALLS;
    }
    this.answers.push(answer());
  }

  private async answer(request: IncomingMessage, response: ServerResponse): Promise<void> {
    this.heard = await buffer(request).catch(() => Buffer.alloc(0));
    if (request.url?.endsWith("/audio/transcriptions")) return void response.end('{"text":"OK"}');
    if (request.method !== "POST") return void response.writeHead(404).end();
    response.writeHead(200, { "content-type": "text/event-stream" });
    await pour(this.answers.shift() ?? [event({ content: "OK" }), FINISH], response);
  }
}
