import assert from "node:assert/strict";
import { assertDeclared } from "../../../fuzz/declared";
import { fuzz } from "../../../fuzz/fuzz";
import { mutateJson, mutateJsonText } from "../../../fuzz/mutate";
import { readFrame } from "./frames";
import { readStep } from "./language";
import { STEPS } from "./samples.testing";

const step = { type: "list_tabs" };
const offLimits = [{ port: 443, host: "bank.example", subdomains: true }];
const task = { id: "t", threadId: "h", summary: "s", step, binding: "b", timeLeftMs: 1, offLimits };
const FRAMES = [
  { type: "paired", credential: "c" },
  { type: "ready", vapidKey: "k", device: { id: "d", name: "n", state: "connected", pairedAt: 1, lastSeenAt: 2 } },
  { type: "task", task },
  { type: "grantWanted", id: "g", origin: "https://shop.example", summary: "s" },
  { type: "cancel", id: "t" },
  { type: "error", error: { code: "c", message: "m" } },
  { type: "sessionEnd" },
];

fuzz(
  "a frame that is taken is what JSON.parse gives, has its declared type, and asks for no more than one site",
  { cases: 4000, outcomes: ["taken", "dropped"] },
  (random) => mutateJsonText(random, FRAMES),
  (text) => {
    const frame = readFrame(text);
    if (!frame) return "dropped";
    assert.deepEqual(frame, JSON.parse(text));
    // A task's step is left for `readStep`.
    assertDeclared(frame.type === "task" ? { ...frame, task: { ...frame.task, step } } : frame, "ToDevice");
    if (frame.type === "grantWanted") assert.match(frame.origin, /^https?:\/\/[^/*@?#\s]+$/);
    return "taken";
  },
);

fuzz(
  "a step that is taken has its declared type and goes only to the web, and any other gets a short reason",
  { cases: 4000, outcomes: ["taken", "refused"] },
  (random) => mutateJson(random, STEPS),
  (written) => {
    const read = readStep(written);
    if ("fault" in read) {
      // It goes back to the server, which would close the socket for half of a character.
      assert.match(read.fault, /^\P{Surrogate}{1,300}$/u);
      return "refused";
    }
    assertDeclared(read.step, "BrowserStep");
    assert.ok(!Object.hasOwn(read.step, "__proto__"));
    if ("url" in read.step) assert.match(new URL(read.step.url).protocol, /^https?:$/);
    return "taken";
  },
);
