// Attachments, recordings and imports.

import assert from "node:assert/strict";
import type { Attachment, Thread } from "../../../client/src/generated/protocol.ts";
import { wavOf } from "../../support/audio.ts";
import { assertWhole, type Case, ENVELOPE } from "../case.ts";
import { accepted, type Answer, refusal } from "../http.ts";
import { between, joined, objects, type Pieces, text, times, words, zeros } from "../pieces.ts";
import { assertDone, type Rig, textOf } from "../Rig.ts";

const PIXEL = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNkYPhfDwAChwGA60e6kgAAAABJRU5ErkJggg==";
const [IMPORT, TRANSCRIBE] = ["/api/threads/import", "/api/voice/transcriptions"];
const IMPORT_VALUES_FACTOR = 4;
const EXPORT_START = '{"format":"sidelight-thread","version":1,"messages":[';

function withLength(bytes: number): Record<string, string> {
  return { "content-length": String(bytes) };
}

function upload(rig: Rig, content: Pieces, headers?: Record<string, string>): Promise<Answer> {
  return rig.post("/api/uploads?name=file", content, headers);
}

function picture(bytes: number, shade = 0): Buffer {
  const file = Buffer.alloc(bytes, shade);
  file.write(PIXEL, "base64");
  return file;
}

/** At 48 kHz, so that the largest file is under five minutes long. */
function recording(bytes: number): Buffer {
  const wav = wavOf(new Int16Array((bytes - 44) >> 1));
  wav.writeUInt32LE(48_000, 24);
  wav.writeUInt32LE(96_000, 28);
  return wav;
}

async function assertAttached(rig: Rig, contents: Buffer[], declare = true): Promise<void> {
  const files: Attachment[] = [];
  for (const content of contents)
    files.push(accepted(await upload(rig, [content], declare ? withLength(content.length) : {})));
  assertDone(await rig.turn({ text: "Read these", attachments: files.map(({ id }) => id) }));
  for (const [index, { hash }] of files.entries()) {
    assert.ok(contents[index]?.equals(await rig.read(`${rig.path}/files/${hash}`)), "A file came back changed.");
  }
}

function* messages(count: number, content: string): Generator<string> {
  for (let index = 0; index < count; index++) {
    const [role, parts] = [index % 2 ? "assistant" : "user", [{ kind: "text", text: content }]];
    yield (index ? "," : "") + JSON.stringify({ id: String(index), role, createdAt: 1, open: false, parts });
  }
}

/** A file of this many messages, which ends within a thousandth of the limit. */
async function assertImported(rig: Rig, count: number, most: number): Promise<void> {
  const [longest = ""] = [...messages(count, "")].slice(-1);
  const content = text(Math.floor((most - ENVELOPE) / count) - longest.length);
  const file = Buffer.from([...between(EXPORT_START, messages(count, content), "]}")].join(""));
  const thread = accepted<Thread>(await rig.post(IMPORT, [file], withLength(file.length)));
  const exported = await rig.read(`/api/threads/${thread.id}/export?format=json`);
  const texts = (JSON.parse(exported.toString()) as Thread).messages.map(textOf);
  assert.equal(texts.filter((each) => each === content).length, count);
}

function importCall(rig: Rig, value: Iterable<string>): Promise<Answer> {
  const message = '{"id":"1","role":"assistant","createdAt":1,"open":false,"parts":[';
  const call = '{"kind":"tool","id":"1","name":"work","state":"done","arguments":{"value":';
  return rig.post(IMPORT, between(EXPORT_START + message + call, value, "}}]}]}"));
}

export const OF_FILES: Case[] = [
  {
    limit: "attachmentBytes",
    way: "upload, with a length, 100 times",
    under: (rig, most) => assertAttached(rig, [Buffer.from(text(most))]),
    over: async (rig, most) => refusal(await upload(rig, words(100 * most), withLength(100 * most))),
  },
  {
    limit: "attachmentBytes",
    way: "upload, short lines, endless",
    under: (rig, most) => assertAttached(rig, [Buffer.alloc(most, "1\r\n")], false),
    over: async (rig) => refusal(await upload(rig, words(Infinity))),
  },
  {
    limit: "attachmentBytes",
    way: "recording, endless",
    config: ({ model }) => `[voice]\nbase_url = "${model.url}/v1"\n`,
    async under(rig, most) {
      accepted(await rig.post(TRANSCRIBE, [recording(most)]));
      assert.ok(rig.peers.model.heard.includes(recording(most)), "The recording was not passed on whole.");
    },
    over: async (rig) => refusal(await rig.post(TRANSCRIBE, words(Infinity))),
  },
  {
    limit: "imageBytes",
    way: "upload, 6 times (all that a file holds)",
    async under(rig, most) {
      await assertAttached(rig, [picture(most)]);
      assertWhole(rig.peers.model.heard.toString(), picture(most).toString("base64"));
    },
    over: async (rig, most) => refusal(await upload(rig, [picture(6 * most)])),
  },
  {
    limit: "attachmentsPerMessage",
    way: "upload, pictures of 1 MiB, 10 times",
    under: (rig, most) =>
      assertAttached(
        rig,
        times(most, (shade) => picture(2 ** 20, shade)),
      ),
    async over(rig, most) {
      const answers = await Promise.all(times(10 * most, (index) => upload(rig, [`File ${index}`])));
      return refusal(
        await rig.send({ text: "Read these", attachments: answers.map(accepted<Attachment>).map(({ id }) => id) }),
      );
    },
  },
  {
    limit: "importBytes",
    way: "long messages, with a length, 100 times",
    under: (rig, most) => assertImported(rig, 200, most),
    over: async (rig, most) => refusal(await rig.post(IMPORT, words(100 * most), withLength(100 * most))),
  },
  {
    limit: "importBytes",
    way: "short messages, endless",
    under: (rig, most) => assertImported(rig, 100_000, most),
    over: async (rig) => refusal(await rig.post(IMPORT, between(EXPORT_START, messages(Infinity, text(60_000)), "]}"))),
  },
  {
    limit: "jsonValues",
    way: "import, 12 times its own share",
    async under(rig, most) {
      const value = joined(objects(IMPORT_VALUES_FACTOR * most));
      assertWhole(JSON.stringify(accepted(await importCall(rig, [value]))), value);
    },
    over: async (rig, most) => refusal(await importCall(rig, zeros(12 * IMPORT_VALUES_FACTOR * most))),
  },
];
