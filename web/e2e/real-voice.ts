// Asks a question through Chromium's fake microphone, and transcribes the sound that the page plays in answer.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { readThread, until } from "./extension/calls.ts";
import { watchLoudspeaker, wavOf } from "./support/audio.ts";
import { scriptedConfig, Stack, threadId } from "./support/index.ts";

const QUESTION = "What is the capital of France, and which river runs through it?";
const ANSWER = "**Paris** is the capital of France. A river runs through the middle of the city.";
const [PERSON, AGENT] = ["en_US-john-medium", "en_US-ljspeech-medium"];
/** Piper says a sentence a little differently each time, and Whisper base mishears a word now and then. */
const LEAST_SHARE = 0.8;
const PATIENCE_SECONDS = 180;

/** In the page: all that it has played, at 16 kHz. */
const PLAYED_SAMPLES = `Promise.all(sounds.map(async ({ buffer }) => {
  const audio = new OfflineAudioContext(1, Math.ceil(buffer.duration * 16000), 16000);
  const source = new AudioBufferSourceNode(audio, { buffer });
  source.connect(audio.destination);
  AudioScheduledSourceNode.prototype.start.call(source);
  return Array.from((await audio.startRendering()).getChannelData(0), (sample) => Math.round(sample * 30000));
})).then((sentences) => sentences.flat())`;

const [cache = ""] = process.argv.slice(2);
const home = await mkdtemp(join(tmpdir(), "sidelight-real-voice-"));
const serve = join(import.meta.dirname, "../../scripts/real-voice.d/serve.py");
const service = spawn(join(cache, "venv/bin/python"), [serve, join(cache, "models")], {
  env: { HOME: home, HF_HUB_OFFLINE: "1" },
  stdio: ["ignore", "pipe", "inherit"],
});
let stack: Stack | undefined;

async function post(url: string, body: string | FormData): Promise<Response> {
  const response = await fetch(url, { method: "POST", body });
  assert(response.ok, `${url}: ${response.status}`);
  return response;
}

try {
  const [url] = await Promise.race([once(createInterface(service.stdout), "line"), once(service, "exit")]);
  assert(typeof url === "string", "the audio service did not start");

  // Silence first, as from a person who presses the button and then speaks.
  const microphone = join(home, "question.wav");
  const speech = await post(`${url}/audio/speech`, JSON.stringify({ voice: PERSON, input: QUESTION }));
  await writeFile(microphone, afterSilence(Buffer.from(await speech.arrayBuffer())));

  stack = await Stack.start({
    config: (modelUrl) =>
      `${scriptedConfig(modelUrl)}\n[voice]\nbase_url = "${url}"\nvoice = "${AGENT}"\nlanguage = "en"\n`,
    flags: ["--use-fake-device-for-media-stream", `--use-file-for-fake-audio-capture=${microphone}%noloop`],
  });
  // The model has this answer only for a question that was heard right.
  await stack.model.reply([{ when: "capital of France" }, { text: ANSWER }]);
  const page = await stack.openPage({ permissions: ["microphone"] });
  await watchLoudspeaker(page);
  await page.getByRole("button", { name: "Voice", exact: true }).click();
  const id = await threadId(page);
  const bar = page.getByRole("region", { name: "Voice" });
  const answered = async (): Promise<boolean> =>
    (await page.evaluate<boolean>("sounds.length > 0")) && (await bar.innerText()).includes("Listening");
  await until("a spoken answer", answered, PATIENCE_SECONDS);

  const form = new FormData();
  form.set("language", "en");
  form.set("file", new Blob([wavOf(Int16Array.from(await page.evaluate<number[]>(PLAYED_SAMPLES)))]), "answer.wav");
  const { text: played } = (await (await post(`${url}/audio/transcriptions`, form)).json()) as { text: string };
  const [heard = "", written] = (await readThread(stack, id)).messages.map(({ parts }) =>
    parts.map((part) => (part.kind === "text" ? part.text : "")).join(""),
  );
  console.log(`Said:    ${QUESTION}\nHeard:   ${heard}\nWritten: ${written}\nPlayed:  ${played.trim()}`);
  assert(shareOf(QUESTION, heard) >= LEAST_SHARE, "the question was not heard");
  assert(shareOf(ANSWER, played) >= LEAST_SHARE, "the answer was not spoken");
  console.log("A spoken question got a spoken answer.");
} finally {
  service.kill();
  await stack?.stop();
  await rm(home, { recursive: true, force: true });
}

/** How many of a text's words are in its transcript. */
function shareOf(text: string, transcript: string): number {
  const [words = [], found = []] = [text, transcript].map((each) => each.toLowerCase().split(/\W+/).filter(Boolean));
  return words.filter((word) => found.includes(word)).length / words.length;
}

function afterSilence(wav: Buffer): Buffer {
  const padded = Buffer.concat([wav.subarray(0, 44), Buffer.alloc(wav.readUInt32LE(28) * 2), wav.subarray(44)]);
  padded.writeUInt32LE(padded.length - 8, 4);
  padded.writeUInt32LE(padded.length - 44, 40);
  return padded;
}
