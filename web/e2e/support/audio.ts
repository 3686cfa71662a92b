import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { buffer } from "node:stream/consumers";
import type { Page } from "playwright-core";

const RATE = 16_000;
/** A line's sound is a steady level, this many times its number, by which the page can tell what it plays. */
const LEVEL_STEP = 32;

export function wavOf(samples: Int16Array): Buffer {
  const header = Buffer.from("RIFF....WAVEfmt ....................data....");
  header.writeUInt32LE(36 + samples.byteLength, 4);
  for (const [index, word] of [16, 0x1_0001, RATE, RATE * 2, 0x10_0002].entries())
    header.writeUInt32LE(word, 16 + index * 4);
  header.writeUInt32LE(samples.byteLength, 40);
  return Buffer.concat([header, Buffer.from(samples.buffer)]);
}

/** A second of syllables, like enough to a voice to pass noise suppression, and two of silence. */
export function babble(): Buffer {
  return wavOf(
    Int16Array.from({ length: RATE * 3 }, (_, at) => {
      const time = at / RATE;
      const phase = 2 * Math.PI * (140 * time + 30 * time ** 2);
      const buzz = [1, 2, 3, 4, 5, 8].reduce((sum, harmonic) => sum + Math.sin(harmonic * phase), 0);
      return time < 1 ? 3000 * buzz * Math.abs(Math.sin(3 * Math.PI * time)) : 0;
    }),
  );
}

/** OpenAI's two audio routes, scripted. */
export class AudioService {
  /** The transcripts to come. With none queued, it hears nothing. */
  readonly transcripts: (string | Promise<string>)[] = [];
  readonly recordings: Buffer[] = [];
  /** Each text that it was asked to speak. */
  readonly lines: string[] = [];
  /** Lines that match last a minute, and the others an instant. */
  lengthy = /at length/;
  down = false;

  private readonly http = createServer((request, response) => void this.answer(request, response));

  static async start(): Promise<AudioService> {
    const service = new AudioService();
    await once(service.http.listen(0, "127.0.0.1"), "listening");
    return service;
  }

  get url(): string {
    return `http://127.0.0.1:${(this.http.address() as AddressInfo).port}/v1`;
  }

  /** What a page with `watchLoudspeaker` has begun to play, in order. */
  async played(page: Page): Promise<string[]> {
    return (await this.sounds(page)).map(({ line }) => line);
  }

  async sounding(page: Page): Promise<string[]> {
    return (await this.sounds(page)).filter(({ over }) => !over).map(({ line }) => line);
  }

  async stop(): Promise<void> {
    this.http.close().closeAllConnections();
    await once(this.http, "close");
  }

  private async sounds(page: Page): Promise<{ line: string; over: boolean }[]> {
    const sounds = await page.evaluate<{ level: number; over: boolean }[]>(
      "sounds.map(({ buffer, over }) => ({ level: buffer.getChannelData(0)[buffer.length >> 1], over }))",
    );
    return sounds.map(({ level, over }) => ({ line: this.lines[Math.round((level * 0x8000) / LEVEL_STEP)], over }));
  }

  private async answer(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const body = await buffer(request);
    if (this.down) return void response.writeHead(500).end();
    if (request.url === "/v1/audio/speech") {
      const { input } = JSON.parse(body.toString()) as { input: string };
      const samples = new Int16Array(RATE * (this.lengthy.test(input) ? 60 : 0.05));
      samples.fill((this.lines.push(input) - 1) * LEVEL_STEP);
      return void response.writeHead(200, { "content-type": "audio/wav" }).end(wavOf(samples));
    }
    if (request.url !== "/v1/audio/transcriptions") return void response.writeHead(404).end();
    const headers = { "content-type": request.headers["content-type"] ?? "" };
    const file = (await new Response(body, { headers }).formData()).get("file") as File;
    this.recordings.push(Buffer.from(await file.arrayBuffer()));
    const text = (await this.transcripts.shift()) ?? "";
    response.writeHead(200, { "content-type": "application/json" }).end(JSON.stringify({ text }));
  }
}

/** Lists in the page's `sounds` each buffer that is played, and whether it has fallen silent. */
export async function watchLoudspeaker(page: Page): Promise<void> {
  await page.evaluate(`{
    window.sounds = [];
    const { start } = AudioBufferSourceNode.prototype;
    AudioBufferSourceNode.prototype.start = function (...times) {
      const sound = { buffer: this.buffer, over: false };
      sounds.push(sound);
      this.addEventListener("ended", () => (sound.over = true));
      this.context.addEventListener("statechange", () => (sound.over ||= this.context.state === "closed"));
      start.apply(this, times);
    };
  }`);
}

/** Gives the page a microphone that is silent but for `makeSound`. Its latest track is the page's `track`. */
export async function scriptMicrophone(page: Page): Promise<void> {
  await page.evaluate(`void (navigator.mediaDevices.getUserMedia = async () => {
    const audio = new AudioContext();
    const [tone, beat] = [new OscillatorNode(audio), new OscillatorNode(audio, { type: "square", frequency: 2 })];
    // It beats, since a steady tone is soon taken for the room.
    const syllables = new GainNode(audio, { gain: 0.85 });
    const microphone = audio.createMediaStreamDestination();
    window.loudness = new GainNode(audio, { gain: 0 });
    window.track = microphone.stream.getAudioTracks()[0];
    beat.connect(syllables.gain);
    tone.connect(syllables).connect(loudness).connect(microphone);
    tone.start();
    beat.start();
    return microphone.stream;
  })`);
}

export async function makeSound(page: Page, on: boolean): Promise<void> {
  await page.evaluate(`loudness.gain.value = ${on ? 0.2 : 0}`);
}
