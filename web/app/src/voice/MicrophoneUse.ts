import { Store } from "@sidelight/client";
import { describeError } from "../api";
import { activeVoice, type VoiceKind } from "./activeVoice";
import { Listener } from "./Listener";

export type Phase =
  | "starting"
  | "listening"
  | "muted"
  | "hearing"
  | "transcribing"
  | "thinking"
  | "speaking"
  | "browsing"
  | "asking"
  | "reconnecting"
  /** It ended by itself, and `problem` says why. */
  | "over";

export interface VoiceStatus {
  phase: Phase;
  muted?: boolean;
  /** Something is being read out, or is about to be. */
  skippable?: boolean;
  problem?: string;
  clock?: { seconds: number; paused: boolean };
}

const TICK_MS = 500;

/** What a conversation and a dictation share: the microphone, a status for the bar, and an end that releases all. */
export abstract class MicrophoneUse {
  abstract readonly kind: VoiceKind;
  readonly status = new Store<VoiceStatus>({ phase: "starting" });
  readonly listener: Listener;
  /** Undefined on the page of a new thread. */
  threadId: string | undefined;

  protected readonly audio: AudioContext;
  protected readonly cleanups: (() => void)[] = [];
  protected ended = false;
  #ready = false;

  constructor(threadId: string | undefined, audio: AudioContext, pauseMs: number) {
    this.threadId = threadId;
    this.audio = audio;
    this.listener = new Listener(pauseMs, {
      onWords: (text) => this.hear(text),
      onChange: this.refresh,
      onLost: () => this.end("The microphone was disconnected. Check it, and try again."),
    });
  }

  async start(): Promise<void> {
    try {
      await this.listener.open(this.audio);
      if (!this.ended) await this.prepare();
    } catch (error) {
      if (!this.ended) this.end(describeError(error));
    }
    if (this.ended) return;
    const ticks = setInterval(this.refresh, TICK_MS);
    this.cleanups.push(() => clearInterval(ticks));
    this.#ready = true;
    this.refresh();
  }

  /** The person is done. */
  finish(): void {
    this.end();
  }

  skip(): void {}

  /** With a problem, the bar stays to say it. */
  end(problem?: string): void {
    if (!this.ended) {
      this.ended = true;
      this.listener.close();
      for (const cleanup of this.cleanups) cleanup();
      void this.audio.close();
    }
    if (problem !== undefined) this.status.set({ phase: "over", problem });
    else if (activeVoice.get() === this) activeVoice.set(undefined);
  }

  protected readonly refresh = (): void => {
    if (!this.#ready || this.ended) return;
    const status = this.step();
    if (!this.ended && JSON.stringify(status) !== JSON.stringify(this.status.get())) this.status.set(status);
  };

  /** Runs once the microphone is open. */
  protected async prepare(): Promise<void> {}

  protected abstract hear(words: string): void;

  /** Acts on whatever has changed, and says how things stand. */
  protected abstract step(): VoiceStatus;
}
