import type { Socket as Link } from "node:net";
import { Connection, type Socket } from "../../client/src/connection.ts";
import type { AppOutcome, ServerFrame, TabReply, TabRequest } from "../../client/src/generated/protocol.ts";
import type { Reader } from "./reader.ts";
import { BareWebSocket } from "./webSocket.ts";
import type { World } from "./world.ts";

const RESUBSCRIBE_MS = 100;
const MINI_APP_TOOL = {
  name: "record",
  description: "Records a name.",
  inputSchema: { type: "object", properties: { name: { type: "string" } } },
};

/** A tab that shows one thread, on the web client's own connection. It answers for its views and its mini app. */
export class Tab {
  private socket?: BareWebSocket;
  private readonly connection = new Connection({
    // The socket finds the server's present address by itself.
    baseUrl: "http://127.0.0.1/",
    capabilities: ["surfaces", "dialogs"],
    openSocket: () => (this.socket = new BareWebSocket(this.world, "tab")) as unknown as Socket,
  });
  private readonly appOutcomes = new Map<string, AppOutcome>();

  constructor(
    private readonly world: World,
    readonly reader: Reader,
  ) {
    const { id: threadId, appId } = reader.thread;
    this.connection.onFrame((frame) => this.receive(frame));
    const surfaceId = `app:${appId}:1`;
    if (appId) this.connection.send({ type: "miniAppOffer", threadId, surfaceId, tools: [MINI_APP_TOOL] });
    this.connection.start();
  }

  get link(): Link | undefined {
    return this.socket?.link;
  }

  close(): void {
    this.connection.stop();
  }

  async opened(): Promise<void> {
    await this.world.witness.until(
      () => `the tab of ${this.reader.thread.id} to connect`,
      () => this.connection.state.get() === "open",
    );
  }

  /** An MCP App's call of `wait`. Nothing comes back if the connection breaks, and nothing is sent again. */
  async callFromApp(viewId: string, gate: string): Promise<AppOutcome | undefined> {
    await this.opened();
    const [socket, threadId, params] = [this.socket, this.reader.thread.id, { name: "wait", arguments: { gate } }];
    this.connection.send({ type: "appRequest", requestId: gate, threadId, viewId, method: "tools/call", params });
    await this.world.witness.until(
      () => `the answer to the app's call ${gate} in ${threadId}`,
      () => this.appOutcomes.has(gate) || this.socket !== socket,
    );
    return this.appOutcomes.get(gate);
  }

  private receive(frame: ServerFrame): void {
    if (frame.type === "welcome") this.subscribe();
    if (frame.type === "event") this.reader.take(frame.event);
    if (frame.type === "appResponse") this.appOutcomes.set(frame.requestId, frame.outcome);
    if (frame.type === "request") this.answer(frame.requestId, frame.request);
    if (frame.type !== "error") return;
    this.world.witness.note(`the tab of ${this.reader.thread.id} was told ${JSON.stringify(frame.error)}`);
    const { socket } = this;
    if (frame.threadId) setTimeout(() => this.socket === socket && this.subscribe(), RESUBSCRIBE_MS);
  }

  private subscribe(): void {
    this.connection.send({ type: "subscribe", threadId: this.reader.thread.id, after: this.reader.thread.seq });
  }

  private answer(requestId: string, request: TabRequest): void {
    const reply = (reply: TabReply): void => this.connection.send({ type: "reply", requestId, reply });
    if (request.kind === "callTool") {
      const result = { content: [{ type: "text", text: "Recorded" }] };
      const done = (): void => reply({ kind: "called", outcome: { kind: "result", result } });
      return this.world.effects.happen(String(request.arguments.name), done);
    }
    const shown = request.kind === "awaitView" ? [request.viewId] : [];
    reply({ kind: "surfaces", reports: shown.map((viewId) => ({ viewId, responsive: true, digest: "", errors: [] })) });
  }
}
