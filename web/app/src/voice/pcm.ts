import { SAMPLE_RATE } from "./SpeechDetector";

const HEADER_BYTES = 44;

/** Each new sample is the mean of the stretch that it covers, which also damps what the lower rate cannot hold. */
export function resample(samples: Float32Array, length: number): Float32Array {
  const step = samples.length / length;
  return Float32Array.from({ length }, (_, index) => {
    const [from, to] = [index * step, (index + 1) * step];
    let sum = 0;
    for (let at = Math.floor(from); at < to; at++)
      sum += (samples[at] ?? 0) * (Math.min(to, at + 1) - Math.max(from, at));
    return sum / step;
  });
}

/** 16-bit mono, which every transcription service reads. */
export function encodeWav(frames: Float32Array[]): Blob {
  const dataBytes = frames.reduce((sum, frame) => sum + frame.length * 2, 0);
  const bytes = new Uint8Array(HEADER_BYTES + dataBytes);
  const view = new DataView(bytes.buffer);
  bytes.set(new TextEncoder().encode("RIFF....WAVEfmt ....................data"));
  view.setUint32(4, bytes.length - 8, true);
  view.setUint32(16, 16, true); // The size of the format chunk
  view.setUint16(20, 1, true); // PCM
  view.setUint16(22, 1, true); // Channels
  view.setUint32(24, SAMPLE_RATE, true);
  view.setUint32(28, SAMPLE_RATE * 2, true); // Bytes a second
  view.setUint16(32, 2, true); // Bytes a sample
  view.setUint16(34, 16, true); // Bits a sample
  view.setUint32(40, dataBytes, true);
  let at = HEADER_BYTES;
  for (const frame of frames)
    for (const sample of frame) {
      view.setInt16(at, Math.round(Math.max(-1, Math.min(1, sample)) * 0x7fff), true);
      at += 2;
    }
  return new Blob([bytes], { type: "audio/wav" });
}
