import type { ServerFrame, VoiceClock } from "@sidelight/client";
import { connection } from "../session/connection";

export interface ClockEvents {
  onChange: () => void;
  /** The server has ended the conversation, for this reason. */
  onEnded: (problem: string) => void;
}

/** This tab's copy of the server's clock, by which a conversation is paid for. It takes it up again after a reconnect. */
export class Clock {
  /** Undefined until the server answers, and while the socket is down. */
  state: Exclude<VoiceClock, "ended"> | undefined;

  readonly #threadId: string;
  readonly #events: ClockEvents;
  readonly #subscriptions: (() => void)[];
  #countedMs = 0;
  #changedAt = 0;

  constructor(threadId: string, events: ClockEvents) {
    this.#threadId = threadId;
    this.#events = events;
    this.#subscriptions = [
      connection.onFrame((frame) => this.#receive(frame)),
      connection.state.subscribe(() => connection.state.get() === "open" || this.#set(undefined)),
    ];
    connection.send({ type: "voiceStart", threadId });
  }

  get elapsedMs(): number {
    return this.#countedMs + (this.state === "running" ? performance.now() - this.#changedAt : 0);
  }

  stop(): void {
    for (const unsubscribe of this.#subscriptions) unsubscribe();
    connection.send({ type: "voiceEnd" });
  }

  #receive(frame: ServerFrame): void {
    if (frame.type === "welcome") connection.send({ type: "voiceStart", threadId: this.#threadId });
    if (frame.type !== "voice" || frame.threadId !== this.#threadId) return;
    if (frame.clock !== "ended") this.#set(frame.clock);
    // A plain end that comes before our start is answered is that of the conversation before.
    else if (frame.error || this.state) this.#events.onEnded(frame.error?.message ?? "The conversation has ended.");
  }

  #set(state: Clock["state"]): void {
    this.#countedMs = this.elapsedMs;
    this.#changedAt = performance.now();
    this.state = state;
    this.#events.onChange();
  }
}
