import type { Store } from "@sidelight/client";
import { type Draft, draftOf, NEW_THREAD } from "../composer/draft";
import { MicrophoneUse, type VoiceStatus } from "./MicrophoneUse";

/** Longer than in a conversation: people stop to think, and each piece comes back with a full stop. */
const PAUSE_MS = 1_200;
const IDLE_MS = 60_000;

/** Adds what is said to the composer. It never sends. */
export class Dictation extends MicrophoneUse {
  readonly kind = "dictation";
  readonly #draft: Store<Draft>;
  #finishing = false;
  #activeAt: number | undefined;

  constructor(threadId: string | undefined, audio: AudioContext) {
    super(threadId, audio, PAUSE_MS);
    this.#draft = draftOf(threadId ?? NEW_THREAD);
  }

  /** The last words still arrive. Asked a second time, it gives them up. */
  override finish(): void {
    if (this.#finishing || this.ended || this.status.get().phase === "starting") return this.end();
    this.#finishing = true;
    this.listener.release();
  }

  protected hear(words: string): void {
    this.#draft.update((draft) => ({ ...draft, text: draft.text + (/\S$/.test(draft.text) ? " " : "") + words }));
  }

  protected step(): VoiceStatus {
    const { busy, hearing, problem } = this.listener;
    const now = performance.now();
    if (busy || this.#activeAt === undefined) this.#activeAt = now;
    if (!this.#finishing && now - this.#activeAt > IDLE_MS) this.finish();
    if (this.#finishing && !busy && !problem) this.end();
    if (busy) return { phase: hearing ? "hearing" : "transcribing", problem };
    return { phase: this.#finishing ? "muted" : "listening", problem };
  }
}
