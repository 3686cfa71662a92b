import { randomUUID } from "node:crypto";
import type { ClientFrame, Event, ServerFrame } from "../../../client/src/generated/protocol.ts";
import type { Person } from "./person.ts";
import { LeanSocket } from "./webSocket.ts";

const HELLO: ClientFrame = { type: "hello", version: 1, capabilities: ["surfaces", "dialogs"] };

interface Waiter {
  wanted(frame: ServerFrame): boolean;
  resolve(frame: ServerFrame): void;
  reject(reason: Error): void;
}

/** What the web client does on the wire to follow one thread, with nothing drawn. */
export class Tab {
  /** The frames that were parsed, by type. */
  readonly heard: Partial<Record<ServerFrame["type"], number>> = {};
  /** Sees each frame first, and returns true if it need not be parsed. */
  skim?: (bytes: Buffer, start: number, end: number) => boolean;
  private readonly socket: LeanSocket;
  private readonly waiters = new Set<Waiter>();
  private failure?: Error;

  private constructor(
    readonly person: Person,
    readonly threadId: string,
  ) {
    this.socket = new LeanSocket(new URL("/api/socket", person.url), person.headers, JSON.stringify(HELLO), {
      onText: (bytes, start, end) => {
        if (!this.skim?.(bytes, start, end))
          this.receive(JSON.parse(bytes.toString("utf8", start, end)) as ServerFrame);
      },
      onClose: (reason) => this.fail(reason),
    });
  }

  /** Resolves once the server has taken the subscription. */
  static async open(person: Person, threadId: string): Promise<Tab> {
    const tab = new Tab(person, threadId);
    const [{ seq }] = await Promise.all([person.thread(threadId), tab.frame(({ type }) => type === "welcome")]);
    tab.tell({ type: "active" });
    tab.tell({ type: "presence", looking: true });
    tab.tell({ type: "subscribe", threadId, after: seq });
    await tab.ping();
    return tab;
  }

  /** The server takes frames in order, so its answer also vouches for those before. */
  async ping(): Promise<void> {
    this.tell({ type: "ping" });
    await this.frame(({ type }) => type === "heartbeat");
  }

  /** The next such event from now on. */
  async event(wanted: (event: Event) => boolean): Promise<Event> {
    return ((await this.frame((frame) => frame.type === "event" && wanted(frame.event))) as { event: Event }).event;
  }

  /** Sends a message, or a call by hand, and waits for its turn to end well. */
  async turn(route: "messages" | "calls" = "messages", body: object = { text: "Go on" }): Promise<void> {
    const [ending] = await Promise.all([
      this.event(({ type }) => type === "turn.ended"),
      this.person.api("POST", `/api/threads/${this.threadId}/${route}`, { ...body, clientId: randomUUID() }),
    ]);
    if (ending.type !== "turn.ended" || ending.reason !== "done")
      throw new Error(`A turn ended badly: ${JSON.stringify(ending)}`);
  }

  /** Runs a turn, and gives the time from sending until this event of it. */
  async msUntil(wanted: (event: Event) => boolean, ...turn: Parameters<Tab["turn"]>): Promise<number> {
    const began = performance.now();
    const [arrived] = await Promise.all([this.event(wanted).then(() => performance.now()), this.turn(...turn)]);
    return arrived - began;
  }

  firstTokenMs(): Promise<number> {
    // A tab that is behind when the answer ends gets all of it as a snapshot.
    return this.msUntil(({ type }) => type === "text.delta" || type === "snapshot");
  }

  close(): void {
    this.socket.close();
  }

  private tell(frame: ClientFrame): void {
    this.socket.send(JSON.stringify(frame));
  }

  private frame(wanted: Waiter["wanted"]): Promise<ServerFrame> {
    if (this.failure) return Promise.reject(this.failure);
    return new Promise((resolve, reject) => this.waiters.add({ wanted, resolve, reject }));
  }

  private receive(frame: ServerFrame): void {
    this.heard[frame.type] = (this.heard[frame.type] ?? 0) + 1;
    if (frame.type === "error") return this.fail(new Error(frame.error.message));
    for (const waiter of this.waiters) if (waiter.wanted(frame) && this.waiters.delete(waiter)) waiter.resolve(frame);
  }

  private fail(reason: Error): void {
    this.failure ??= reason;
    for (const waiter of this.waiters) waiter.reject(this.failure);
    this.waiters.clear();
  }
}
