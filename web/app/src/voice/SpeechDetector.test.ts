import { describe, expect, it } from "vitest";
import { encodeWav, resample } from "./pcm";
import { type Detection, FRAME_SAMPLES, SpeechDetector } from "./SpeechDetector";

const PAUSE_FRAMES = 40;
const SEEDS = Array.from({ length: 25 }, (_, index) => index + 1);

/** A room with noise of a random level, in which things happen. */
function scene(seed: number) {
  let state = seed * 7919;
  const between = (low: number, high: number) =>
    low + ((state = (state * 48271) % 2147483647) / 2147483647) * (high - low);
  const detector = new SpeechDetector(PAUSE_FRAMES * 20);
  const frames: Float32Array[] = [];
  const found: (Detection & { at: number })[] = [];
  const room = { level: 10 ** between(-4, -1.7) };

  function sound(level: number, count: number) {
    for (let left = Math.round(count); left > 0; left--) {
      const frame = new Float32Array(16).fill(Math.hypot(level, room.level * between(0.75, 1.25)));
      frames.push(frame);
      const detection = detector.push(frame);
      if (detection) found.push({ ...detection, at: frames.length });
    }
  }

  /** A soft start, then words with gaps shorter than the pause. */
  function speak(words: number) {
    const from = frames.length;
    sound(0.003, between(0, 10));
    for (let word = 0; word < words; word++) {
      if (word > 0) sound(0, between(1, PAUSE_FRAMES - 2));
      sound(Math.max(0.02, room.level * 5) * between(1, 6), between(7, 30));
    }
    return { from, to: frames.length };
  }

  const utterances = () => found.filter((detection) => detection.type === "ended");
  return { between, detector, frames, found, room, sound, speak, utterances };
}

describe("the speech detector", () => {
  it("gives each utterance once and whole, with its soft start, one pause after its end", () => {
    for (const seed of SEEDS) {
      const { between, frames, found, sound, speak, utterances } = scene(seed);
      const spoken = Array.from({ length: 4 }, () => {
        sound(0, between(PAUSE_FRAMES + 15, 200));
        return speak(between(1, 15));
      });
      sound(0, 100);
      expect(
        found.map(({ type }) => type),
        `seed ${seed}`,
      ).toEqual(spoken.flatMap(() => ["began", "ended"]));
      for (const [index, { from, to }] of spoken.entries()) {
        const utterance = utterances()[index];
        const first = frames.indexOf(utterance.frames[0]);
        expect(first).toBeLessThanOrEqual(from);
        expect(first + utterance.frames.length).toBeGreaterThan(to);
        expect(utterance.frames.every((frame, offset) => frame === frames[first + offset])).toBe(true);
        expect(utterance.at).toBe(to + PAUSE_FRAMES);
      }
    }
  });

  it("takes no notice of clicks, however loud", () => {
    for (const seed of SEEDS) {
      const { between, found, sound } = scene(seed);
      for (let click = 0; click < 30; click++) {
        sound(0, between(10, 40));
        sound(between(0.1, 1), between(1, 4));
      }
      expect(found, `seed ${seed}`).toEqual([]);
    }
  });

  it("sends nothing when a fan starts, hears speech over it, and hears soft speech once it stops", () => {
    for (const seed of SEEDS) {
      const { between, room, sound, speak, utterances } = scene(seed);
      room.level = 0.001;
      sound(0, 100);
      room.level = between(0.02, 0.05);
      sound(0, 300);
      expect(utterances(), `seed ${seed}`).toHaveLength(0);
      speak(3);
      sound(0, 60);
      room.level = 0.001;
      sound(0, 5);
      sound(0.02, 10);
      sound(0, 60);
      expect(utterances(), `seed ${seed}`).toHaveLength(2);
    }
  });

  it("cuts a long speech into pieces of a minute at most, and loses no loud frame", () => {
    const { frames, room, sound, speak, utterances } = scene(1);
    room.level = 0.001;
    sound(0, 50);
    speak(200);
    sound(0, 60);
    const pieces = utterances().map((utterance) => utterance.frames);
    expect(pieces.length).toBeGreaterThan(2);
    expect(Math.max(...pieces.map(({ length }) => length))).toBe(3000);
    const sent = new Set(pieces.flat());
    expect(frames.filter((frame) => frame[0] > 0.01 && !sent.has(frame))).toEqual([]);
  });

  it("gives up what it has when flushed, once", () => {
    const { detector, sound } = scene(2);
    sound(0, 50);
    sound(0.5, 10);
    expect(detector.flush()?.type).toBe("ended");
    expect(detector.flush()).toBeUndefined();
  });
});

it.each([441, 882, 960, 160])("resamples a frame of %i samples with its tone intact", (length) => {
  const tone = (count: number) =>
    Float32Array.from({ length: count }, (_, at) => Math.sin((8 * Math.PI * (at + 0.5)) / count));
  const expected = tone(FRAME_SAMPLES);
  const errors = resample(tone(length), FRAME_SAMPLES).map((sample, at) => Math.abs(sample - expected[at]));
  expect(Math.max(...errors)).toBeLessThan(0.05);
});

it("writes a WAV file, and clips what is too loud", async () => {
  const wav = Buffer.from(await encodeWav([Float32Array.of(0, 2), Float32Array.of(-2)]).arrayBuffer());
  const header = "524946462a00000057415645666d74201000000001000100803e0000007d0000020010006461746106000000";
  expect(wav.toString("hex")).toBe(`${header}0000ff7f0180`);
});
