import { api } from "../api";
import type { Line } from "./Narrator";
import { describeFailure } from "./problems";

/** The one that plays, and the next. */
const FETCHED_LINES = 2;
/** After a false alarm it goes back this far, so that no word is lost. */
const REWIND_SECONDS = 1;

interface Entry {
  line: Line;
  fetching?: AbortController;
  sound?: AudioBuffer;
  /** Seconds into the sound. */
  offset: number;
}

/** Says lines in order. */
export class Speaker {
  /** Why the latest line could not be said. */
  problem: string | undefined;
  /** The latest line that began to sound. */
  lastBegun: Line | undefined;

  readonly #audio: AudioContext;
  readonly #onChange: () => void;
  #queue: Entry[] = [];
  #playing: { entry: Entry; node: AudioBufferSourceNode; startedAt: number } | undefined;
  #held = false;

  constructor(audio: AudioContext, onChange: () => void) {
    this.#audio = audio;
    this.#onChange = onChange;
  }

  get sounding(): Line | undefined {
    return this.#playing?.entry.line;
  }

  get busy(): boolean {
    return this.#queue.length > 0;
  }

  say(lines: Line[]): void {
    this.#queue.push(...lines.map((line) => ({ line, offset: 0 })));
    this.#advance();
  }

  /** While it is held it is silent and fetches nothing, and keeps its place. */
  hold(held: boolean): void {
    this.#held = held;
    if (held) this.#silence();
    this.#advance();
  }

  drop(unwanted: (line: Line) => boolean): void {
    const dropped = this.#queue.filter(({ line }) => unwanted(line));
    for (const entry of dropped) {
      entry.fetching?.abort();
      if (entry === this.#playing?.entry) this.#silence();
    }
    this.#queue = this.#queue.filter((entry) => !dropped.includes(entry));
    this.#advance();
  }

  #advance(): void {
    if (this.#held) return;
    for (const entry of this.#queue.slice(0, FETCHED_LINES)) if (!entry.fetching) void this.#fetch(entry);
    const [entry] = this.#queue;
    if (!entry?.sound || this.#playing) return;
    const node = new AudioBufferSourceNode(this.#audio, { buffer: entry.sound });
    node.connect(this.#audio.destination);
    node.onended = () => this.#finish(entry);
    node.start(0, entry.offset);
    this.#playing = { entry, node, startedAt: this.#audio.currentTime };
    this.lastBegun = entry.line;
  }

  async #fetch(entry: Entry): Promise<void> {
    const { signal } = (entry.fetching = new AbortController());
    try {
      const bytes = await api.speech({ text: entry.line.text }, signal);
      entry.sound = await this.#audio.decodeAudioData(bytes).catch((cause: unknown) => {
        throw new Error("The speech service sent no sound that this browser can play. Tell an admin.", { cause });
      });
      this.problem = undefined;
      this.#advance();
      this.#onChange();
    } catch (error) {
      if (signal.aborted) return;
      this.problem = `The answer is in the thread, but was not read aloud. ${describeFailure(error)}`;
      this.#finish(entry);
    }
  }

  #finish(entry: Entry): void {
    this.drop((line) => line === entry.line);
    this.#onChange();
  }

  #silence(): void {
    if (!this.#playing) return;
    const { entry, node, startedAt } = this.#playing;
    this.#playing = undefined;
    entry.offset += Math.max(0, this.#audio.currentTime - startedAt - REWIND_SECONDS);
    node.onended = null;
    node.stop();
  }
}
