import type { Message, Thread, ToolPart } from "@sidelight/client";
import { aboutTask, askOpened, taskBegun, taskGoesOn, taskOutcome, TURN_FAILED } from "./announcements";
import { Sentences } from "./Sentences";
import { isBrowserCall, isUnderWay } from "./turns";

/** Only the end of a thread changes. */
const WATCHED_MESSAGES = 20;
/** A task is often many quick calls. After the first, only one that lasts this long is mentioned. */
const SLOW_CALL_MS = 4_000;

export interface Line {
  text: string;
  /** A `result` is what follows a browser task. */
  kind: "answer" | "result" | "task" | "ask";
  /** The id of the passage, call or ask that it comes from. */
  source: string;
  /** It is worth saying only while this stands: an open call or ask, or a message that was not stopped or replaced. */
  subject?: string;
}

/** One text part. */
interface Passage {
  kind: "answer" | "result";
  sentences: Sentences;
  read: number;
  over: boolean;
}

/** How far one message has been told. */
interface Telling {
  passages: Map<string, Passage>;
  /** By id: when each browser call was first seen, and whether it has been mentioned. */
  calls: Map<string, { since: number; mentioned: boolean }>;
  /** The browser call whose result is still to be told, and whether the person has spoken since it began. */
  owed?: { id: string; overtaken: boolean };
}

export interface Moment {
  now: number;
  /** The person is speaking, or their words are being transcribed. */
  talking: boolean;
}

/** Decides what to say, from one state of a thread to the next. */
export class Narrator {
  readonly #tellings = new Map<string, Telling>();
  /** Messages and asks. */
  readonly #told: Set<string>;
  /** Earlier messages may yet be loaded. */
  readonly #oldest: number;
  #standing = new Set<string>();

  /** What the thread already says is not read out. */
  constructor(thread: Thread) {
    this.#told = new Set(thread.messages.filter(({ open }) => !open).map(({ id }) => id));
    this.#oldest = thread.messages[0]?.createdAt ?? 0;
    for (const message of thread.messages) if (message.open) this.#tell(message, 0, false);
  }

  read(thread: Thread, { now, talking }: Moment): Line[] {
    const watched = thread.messages.slice(-WATCHED_MESSAGES);
    const unstopped = watched.filter(({ ending }) => ending?.reason !== "interrupted");
    this.#standing = new Set([...thread.asks, ...unstopped].map(({ id }) => id));
    const lines = watched
      .filter(({ id, createdAt, guest }) => !this.#told.has(id) && createdAt >= this.#oldest && guest === undefined)
      .flatMap((message) => this.#tell(message, now, talking || thread.queued.length > 0));
    for (const ask of thread.asks) {
      if (!this.#told.has(ask.id)) lines.push({ text: askOpened(ask), kind: "ask", source: ask.id, subject: ask.id });
      this.#told.add(ask.id);
    }
    return lines;
  }

  isStale({ subject }: Line): boolean {
    return subject !== undefined && !this.#standing.has(subject);
  }

  /** Gives up the passages that have begun, but for those to be kept. Later ones are still read. */
  hush(keeps: (passage: Omit<Line, "text">) => boolean): void {
    for (const { passages } of this.#tellings.values())
      for (const [source, passage] of passages) passage.over ||= !keeps({ kind: passage.kind, source });
  }

  /** Nothing more of it is read, not even what is on its way. */
  close(message: Message): void {
    this.#told.add(message.id);
    this.#tellings.delete(message.id);
  }

  #tell(message: Message, now: number, spokenOver: boolean): Line[] {
    const telling: Telling = this.#tellings.get(message.id) ?? { passages: new Map(), calls: new Map() };
    this.#tellings.set(message.id, telling);
    if (telling.owed && spokenOver) telling.owed.overtaken = true;

    const lines = message.parts.flatMap((part, index): Line[] => {
      if (isBrowserCall(part)) return this.#tellCall(telling, part, now);
      if (part.kind !== "text" || message.role === "user") return [];
      const source = `${message.id}:${index}`;
      const kind = telling.calls.size > 0 ? "result" : "answer";
      const passage = telling.passages.get(source) ?? { kind, sentences: new Sentences(), read: 0, over: false };
      telling.passages.set(source, passage);
      const growing = message.open && index === message.parts.length - 1;
      if (message.ending?.reason === "interrupted") return [];
      const line = { kind: passage.kind, source, subject: message.id };
      return advance(passage, part.text, growing).map((text) => ({ ...line, text: leadIn(telling, message, text) }));
    });
    if (message.open) return lines;

    this.close(message);
    const untold = owedCall(telling, message);
    if (untold) lines.push({ text: taskOutcome(untold), kind: "result", source: untold.id });
    if (message.ending?.reason === "failed") lines.push({ text: TURN_FAILED, kind: "answer", source: message.id });
    return lines;
  }

  #tellCall(telling: Telling, call: ToolPart, now: number): Line[] {
    if (call.state === "streaming") return [];
    let seen = telling.calls.get(call.id);
    if (!seen) {
      telling.calls.set(call.id, (seen = { since: now, mentioned: false }));
      // The call that the person spoke over is the one that they will know.
      if (!telling.owed?.overtaken) telling.owed = { id: call.id, overtaken: false };
    }
    if (!isUnderWay(call)) return [];
    this.#standing.add(call.id);
    const first = telling.calls.size === 1;
    if (seen.mentioned || (!first && now - seen.since < SLOW_CALL_MS)) return [];
    seen.mentioned = true;
    return [{ text: first ? taskBegun(call) : taskGoesOn(call), kind: "task", source: call.id, subject: call.id }];
  }
}

function advance(passage: Passage, text: string, growing: boolean): string[] {
  if (passage.over) return [];
  const sentences = passage.sentences.push(text.slice(passage.read));
  passage.read = text.length;
  passage.over = !growing;
  return growing ? sentences : [...sentences, ...passage.sentences.end()];
}

function owedCall({ owed }: Telling, message: Message): ToolPart | undefined {
  return message.parts.filter(isBrowserCall).find(({ id }) => id === owed?.id);
}

/** The first sentence after a task names it, if the talk has moved on. */
function leadIn(telling: Telling, message: Message, sentence: string): string {
  const call = owedCall(telling, message);
  if (!call || isUnderWay(call)) return sentence;
  const overtaken = telling.owed?.overtaken;
  telling.owed = undefined;
  return overtaken ? aboutTask(call, sentence) : sentence;
}
