import type { LiveThread, Thread } from "@sidelight/client";
import { api } from "../api";
import { openNewThread, send } from "../composer/outbox";
import { isOpen } from "../router";
import { connection } from "../session/connection";
import { liveThread } from "../thread/threads";
import { TAP_REMINDER } from "./announcements";
import { Clock } from "./Clock";
import { MicrophoneUse, type Phase, type VoiceStatus } from "./MicrophoneUse";
import { type Line, Narrator } from "./Narrator";
import { Speaker } from "./Speaker";
import { isEcho, isVerdict } from "./transcripts";
import { isBrowsing, runningTurn, turnThatOnlyWrites } from "./turns";
import { keepAwake } from "./wakeLock";

const PAUSE_MS = 800;
/** A forgotten conversation would go on listening, and costing. */
const IDLE_MINUTES = 5;

const CONNECTION_LOST =
  "The connection was lost. Voice goes on when it is back. If that takes long, check your network.";

/** Listens, sends what was said as messages, and reads the thread's answers aloud. It has no way to answer an ask. */
export class Conversation extends MicrophoneUse {
  readonly kind = "conversation";
  readonly #speaker: Speaker;
  #live: LiveThread | undefined;
  #clock: Clock | undefined;
  #narrator: Narrator | undefined;
  /** Held back while the person goes on speaking, so that a pause for breath makes no second message. */
  #unsent: string[] = [];
  /** What was sounding when they began. */
  #spokenOver = "";
  #sending = Promise.resolve();
  #activeAt: number | undefined;

  constructor(threadId: string | undefined, audio: AudioContext) {
    super(threadId, audio, PAUSE_MS);
    this.#speaker = new Speaker(audio, this.refresh);
  }

  /** Drops what is being read out, and leaves the turn alone. */
  override skip(): void {
    this.#narrator?.hush(() => false);
    this.#speaker.drop(() => true);
    this.refresh();
  }

  protected override async prepare(): Promise<void> {
    const threadId = (this.threadId ??= await openNewThread());
    if (this.ended || !isOpen(threadId)) return this.end();
    const clock = new Clock(threadId, { onChange: this.refresh, onEnded: (problem) => this.end(problem) });
    this.#clock = clock;
    this.#live = liveThread(threadId);
    this.cleanups.push(
      this.#live.state.subscribe(this.refresh),
      keepAwake(),
      () => this.#speaker.drop(() => true),
      () => clock.stop(),
    );
  }

  protected hear(words: string): void {
    if (!isEcho(words, this.#spokenOver)) this.#unsent.push(words);
  }

  protected step(): VoiceStatus {
    const state = this.#live?.state.get();
    if (state?.phase === "missing" || state?.phase === "failed") this.end();
    if (state?.phase !== "ready" || !this.#clock) return { phase: "starting" };
    const { thread } = state;
    const [listener, speaker, clock, now] = [this.listener, this.#speaker, this.#clock, performance.now()];
    const narrator = (this.#narrator ??= new Narrator(thread));

    if (listener.hearing && speaker.sounding) this.#spokenOver = speaker.sounding.text;
    // Any sound pauses the answer. Only words, once they are known, end it.
    const held = listener.busy || !clock.state;
    if (held) speaker.hold(true);
    speaker.say(narrator.read(thread, { now, talking: listener.busy }));
    speaker.drop((line) => narrator.isStale(line));
    if (!listener.busy) this.#takeTheFloor(thread, narrator);
    speaker.hold(held);

    const working = runningTurn(thread) !== undefined && thread.asks.length === 0;
    if (this.#activeAt === undefined || listener.busy || speaker.busy || working) this.#activeAt = now;
    if (now - this.#activeAt > IDLE_MINUTES * 60_000) this.end(`Voice ended after ${IDLE_MINUTES} minutes of silence.`);

    const phase = this.#phase(thread);
    return {
      phase,
      muted: listener.muted,
      skippable: speaker.busy,
      problem: listener.problem ?? (phase === "reconnecting" ? CONNECTION_LOST : speaker.problem),
      clock: { seconds: Math.floor(clock.elapsedMs / 1000), paused: clock.state === "paused" },
    };
  }

  #takeTheFloor(thread: Thread, narrator: Narrator): void {
    const text = this.#unsent.join(" ");
    this.#unsent = [];
    this.#spokenOver = "";
    if (!text) return;

    // A task's result, or an ask, that the person has not begun to hear is not what they are talking over.
    const heard = this.#speaker.lastBegun?.source;
    const keeps = ({ kind, source }: Omit<Line, "text">): boolean =>
      (kind === "result" || kind === "ask") && source !== heard;
    narrator.hush(keeps);
    this.#speaker.drop((line) => !keeps(line));

    const [ask] = thread.asks;
    if (ask) this.#speaker.say([{ text: TAP_REMINDER, kind: "ask", source: ask.id, subject: ask.id }]);
    if (ask && isVerdict(text)) return;

    const stopped = turnThatOnlyWrites(thread);
    if (stopped) narrator.close(stopped);
    this.#sending = this.#sending.then(async () => {
      // If the turn cannot be stopped, the message waits for it.
      if (stopped) await api.interrupt(thread.id).catch(() => undefined);
      send(thread.id, text, [], [], true);
    });
  }

  #phase(thread: Thread): Phase {
    if (!this.#clock?.state) return connection.state.get() === "open" ? "starting" : "reconnecting";
    if (this.listener.busy) return this.listener.hearing ? "hearing" : "transcribing";
    if (this.#speaker.sounding) return "speaking";
    if (thread.asks.length > 0) return "asking";
    if (isBrowsing(thread)) return "browsing";
    if (runningTurn(thread) || this.#speaker.busy) return "thinking";
    return this.listener.muted ? "muted" : "listening";
  }
}
