import type { ClientRequest, IncomingMessage } from "node:http";
import type { Event } from "../../client/src/generated/protocol.ts";
import type { Reader } from "./reader.ts";
import type { World } from "./world.ts";

const RECONNECT_MS = 50;

/** Follows a thread by server-sent events, and resumes after any break. */
export class EventStream {
  link?: IncomingMessage;
  private request?: ClientRequest;
  private isClosed = false;

  constructor(
    private readonly world: World,
    readonly reader: Reader,
  ) {
    this.connect();
  }

  close(): void {
    this.isClosed = true;
    this.request?.destroy();
  }

  private connect(): void {
    const { rest, subject, witness } = this.world;
    if (this.isClosed || witness.isOver) return;
    const again = (): void => void setTimeout(() => this.connect(), RECONNECT_MS);
    if (!subject.url) return again();
    const { id, seq } = this.reader.thread;
    const request = (this.request = rest.send(subject.url, "GET", `/api/threads/${id}/events?after=${seq}`));
    request.once("close", again).once("response", (response) => {
      if (response.statusCode !== 200) return void response.destroy();
      this.read(request, response);
    });
  }

  private read(request: ClientRequest, response: IncomingMessage): void {
    this.link = response;
    this.world.links.add("event stream", response);
    let unfinished = "";
    response.setEncoding("utf8").on("data", (text: string) => {
      // A stalled stream may still hold text after its successor has begun.
      if (this.request !== request) return;
      const [first, ...others] = text.split("\n");
      const lines = [unfinished + first, ...others];
      unfinished = lines.pop() ?? "";
      for (const line of lines) if (line.startsWith("data:")) this.reader.take(JSON.parse(line.slice(5)) as Event);
    });
  }
}
