export const SAMPLE_RATE = 16_000;
export const FRAME_MS = 20;
export const FRAME_SAMPLES = (SAMPLE_RATE * FRAME_MS) / 1000;

const framesIn = (ms: number): number => Math.round(ms / FRAME_MS);

/** Even fluent speech has a gap within this time, so the quietest frame of it is the room. */
const FLOOR_FRAMES = framesIn(3_000);
const ABOVE_FLOOR = 3;
/** About -42 dBFS. In a silent room, anything quieter is breath. */
const QUIETEST_SPEECH = 0.008;
/** Speech begins when this much of the window is loud, which a click or a key is not. */
const ONSET_FRAMES = framesIn(120);
const ONSET_WINDOW = framesIn(200);
/** Kept from before the onset was certain, since words often begin softly. */
const PRE_ROLL_FRAMES = framesIn(500);
const TAIL_FRAMES = framesIn(300);
const LONGEST_FRAMES = framesIn(60_000);

export type Detection =
  | { type: "began" }
  | { type: "ended"; frames: Float32Array[] }
  /** What began was only the room getting louder. */
  | { type: "dropped" };

interface Frame {
  samples: Float32Array;
  level: number;
}

export function levelOf(samples: Float32Array): number {
  return Math.sqrt(samples.reduce((sum, sample) => sum + sample * sample, 0) / samples.length);
}

/** Cuts a stream of frames into utterances. It knows no clock but the frames that it is given. */
export class SpeechDetector {
  readonly #pauseFrames: number;
  readonly #recentLevels: number[] = [];
  /** The pre-roll, and then the utterance. */
  #kept: Frame[] = [];
  #speaking = false;
  #quietFrames = 0;

  /** A silence of `pauseMs` ends an utterance. */
  constructor(pauseMs: number) {
    this.#pauseFrames = framesIn(pauseMs);
  }

  push(samples: Float32Array): Detection | undefined {
    const level = levelOf(samples);
    if (this.#recentLevels.push(level) > FLOOR_FRAMES) this.#recentLevels.shift();
    this.#kept.push({ samples, level });

    if (this.#speaking) {
      this.#quietFrames = level > this.#threshold() ? 0 : this.#quietFrames + 1;
      const over = this.#quietFrames >= this.#pauseFrames || this.#kept.length >= LONGEST_FRAMES;
      return over ? this.flush() : undefined;
    }
    if (this.#kept.length > PRE_ROLL_FRAMES) this.#kept.shift();
    if (this.#countLoud(this.#kept.slice(-ONSET_WINDOW)) < ONSET_FRAMES) return undefined;
    this.#speaking = true;
    return { type: "began" };
  }

  /** Ends the utterance here, if there is one, and forgets the pre-roll. */
  flush(): Detection | undefined {
    const kept = this.#kept.slice(0, this.#kept.length - Math.max(0, this.#quietFrames - TAIL_FRAMES));
    const wasSpeaking = this.#speaking;
    this.#kept = [];
    this.#speaking = false;
    this.#quietFrames = 0;
    if (!wasSpeaking) return undefined;
    // Judged again, by the floor as it is now.
    if (this.#countLoud(kept) < ONSET_FRAMES) return { type: "dropped" };
    return { type: "ended", frames: kept.map(({ samples }) => samples) };
  }

  #threshold(): number {
    return Math.max(QUIETEST_SPEECH, Math.min(...this.#recentLevels) * ABOVE_FLOOR);
  }

  #countLoud(frames: Frame[]): number {
    const threshold = this.#threshold();
    return frames.filter(({ level }) => level > threshold).length;
  }
}
