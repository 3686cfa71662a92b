import { fold } from "../../client/src/fold.ts";
import type { AskOutcome, Event, Thread } from "../../client/src/generated/protocol.ts";
import { difference, lossBetween } from "./checks.ts";
import type { Witness } from "./witness.ts";

/** What all the readers of one thread have been shown. */
export class Shown {
  readonly events = new Map<number, Event>();
  readonly askOutcomes = new Map<string, AskOutcome>();
}

/** Folds one thread as the web client does, but forgives no gap and no repeat. */
export class Reader {
  onChange?: (thread: Thread) => void;

  constructor(
    readonly name: string,
    public thread: Thread,
    private readonly shown: Shown,
    private readonly witness: Witness,
  ) {}

  take(event: Event): void {
    const { thread, witness } = this;
    const where = `${this.name} of ${thread.id}, at ${thread.seq},`;
    witness.count("reader: events");
    if (event.type === "snapshot") {
      witness.count("reader: snapshots");
      const loss = event.seq <= thread.seq ? `all after ${event.seq}` : lossBetween(thread, event.thread);
      if (loss) witness.violated("lost", `${where} got a snapshot without ${loss}`);
    } else {
      if (event.seq !== thread.seq + 1) witness.violated("order", `${where} got ${event.type} ${event.seq}`);
      const change = difference(this.shown.events.get(event.seq) ?? event, event);
      if (change) witness.violated("lost", `${where} got another event ${event.seq} than was shown: ${change}`);
      this.shown.events.set(event.seq, event);
    }
    if (event.type === "ask.closed") this.shown.askOutcomes.set(event.askId, event.outcome);
    this.thread = fold(thread, event);
    this.onChange?.(this.thread);
  }
}
