import workletUrl from "./capture.worklet.js?url";
import { resample } from "./pcm";
import { FRAME_MS, FRAME_SAMPLES } from "./SpeechDetector";

/** Below this there is hum and rumble, and no speech. */
const LOWEST_HZ = 100;

const REFUSALS: Record<string, string> = {
  NotAllowedError: "The microphone is blocked. Allow it for this site, beside the address bar, and try again.",
  NotFoundError: "No microphone was found. Connect one, and try again.",
  NotReadableError: "The microphone could not be opened. Close other programs that use it, and try again.",
};

export interface MicrophoneEvents {
  onFrame: (samples: Float32Array) => void;
  /** It was unplugged, or its permission was taken back. */
  onLost: () => void;
}

/** Stop the track to release it. A failure's message says what to do. */
export async function openMicrophone(audio: AudioContext, events: MicrophoneEvents): Promise<MediaStreamTrack> {
  if (!isSecureContext)
    throw new Error(
      "Browsers offer the microphone only at a secure address. Open Sidelight over https, or at localhost.",
    );
  await audio.audioWorklet.addModule(workletUrl).catch((cause: unknown) => {
    throw new Error("Voice could not be loaded. Check your connection, then reload the page.", { cause });
  });
  const stream = await navigator.mediaDevices
    .getUserMedia({ audio: { echoCancellation: true, noiseSuppression: true, autoGainControl: true } })
    .catch((cause: Error) => {
      throw new Error(REFUSALS[cause.name] ?? REFUSALS.NotReadableError, { cause });
    });
  const [track] = stream.getAudioTracks();
  if (!track) throw new Error(REFUSALS.NotFoundError);
  // The person may have given up while the browser asked.
  if (audio.state === "closed") return track;

  const capture = new AudioWorkletNode(audio, "capture", {
    channelCount: 1,
    channelCountMode: "explicit",
    processorOptions: { frameLength: Math.round((audio.sampleRate * FRAME_MS) / 1000) },
  });
  capture.port.onmessage = ({ data }: MessageEvent<Float32Array>) => events.onFrame(resample(data, FRAME_SAMPLES));
  track.onended = events.onLost;
  const filter = new BiquadFilterNode(audio, { type: "highpass", frequency: LOWEST_HZ });
  // The worklet puts out silence. Some browsers run only what leads to the destination.
  audio.createMediaStreamSource(stream).connect(filter).connect(capture).connect(audio.destination);
  return track;
}
