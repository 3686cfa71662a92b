import { Store } from "@sidelight/client";
import { api } from "../api";
import { openMicrophone } from "./microphone";
import { encodeWav } from "./pcm";
import { describeFailure } from "./problems";
import { type Detection, levelOf, SpeechDetector } from "./SpeechDetector";
import { isNoise } from "./transcripts";

/** Utterances that are kept while the service fails. */
const MOST_KEPT = 20;

export interface ListenerEvents {
  /** In the order in which they were said. */
  onWords: (text: string) => void;
  onChange: () => void;
  onLost: () => void;
}

/** Turns what the microphone hears into text, an utterance at a time. Audio lives in memory until it is transcribed. */
export class Listener {
  readonly level = new Store(0);
  /** Why the utterances that wait were not transcribed. They go again with the next one, or by `retry`. */
  problem: string | undefined;
  hearing = false;
  transcribing = false;
  muted = false;

  readonly #events: ListenerEvents;
  readonly #detector: SpeechDetector;
  readonly #waiting: Blob[] = [];
  readonly #closed = new AbortController();
  #track: MediaStreamTrack | undefined;
  #released = false;

  constructor(pauseMs: number, events: ListenerEvents) {
    this.#detector = new SpeechDetector(pauseMs);
    this.#events = events;
  }

  get busy(): boolean {
    return this.hearing || this.transcribing;
  }

  async open(audio: AudioContext): Promise<void> {
    this.#track = await openMicrophone(audio, { onFrame: (frame) => this.#hear(frame), onLost: this.#events.onLost });
    if (this.#released) this.#track.stop();
  }

  /** What was being said counts as finished. */
  setMuted(muted: boolean): void {
    this.muted = muted;
    if (this.#track) this.#track.enabled = !muted;
    this.level.set(0);
    this.#act(this.#detector.flush());
    this.#events.onChange();
  }

  /** Lets go of the microphone, and still transcribes what it heard. */
  release(): void {
    this.#released = true;
    this.#track?.stop();
    this.setMuted(true);
  }

  close(): void {
    this.#closed.abort();
    this.release();
  }

  retry(): void {
    void this.#transcribe();
  }

  #hear(frame: Float32Array): void {
    if (this.muted) return;
    this.level.set(levelOf(frame));
    this.#act(this.#detector.push(frame));
  }

  #act(detection: Detection | undefined): void {
    if (!detection || this.#closed.signal.aborted) return;
    this.hearing = detection.type === "began";
    if (detection.type === "ended") {
      this.#waiting.push(encodeWav(detection.frames));
      void this.#transcribe();
    }
    this.#events.onChange();
  }

  async #transcribe(): Promise<void> {
    if (this.transcribing) return;
    this.transcribing = true;
    this.problem = undefined;
    this.#events.onChange();
    try {
      for (let wav = this.#waiting[0]; wav; wav = this.#waiting[0]) {
        const { text } = await api.transcribe(wav, this.#closed.signal);
        this.#waiting.shift();
        if (!isNoise(text)) this.#events.onWords(text.trim());
      }
    } catch (error) {
      this.problem = `What you said was not transcribed. ${describeFailure(error)}`;
      this.#waiting.splice(0, this.#waiting.length - MOST_KEPT);
    }
    this.transcribing = false;
    this.#events.onChange();
  }
}
