import { expect, it } from "vitest";
import { seeded } from "../../../frames/src/charts/seeded.testing";
import { readFrame, socketUrl } from "./frames";

const offLimits = [{ host: "bank.example", port: 443, subdomains: true }];
const FRAMES = [
  { type: "paired", credential: "c" },
  { type: "ready", vapidKey: "k", device: { id: "d", name: "n", state: "connected", pairedAt: 1, lastSeenAt: 2 } },
  { type: "task", task: { id: "t", threadId: "h", summary: "s", binding: "b", timeLeftMs: 1, offLimits } },
  { type: "grantWanted", id: "g", origin: "https://shop.example", summary: "s" },
  { type: "cancel", id: "t" },
  { type: "error", error: { code: "c", message: "m" } },
  { type: "sessionEnd" },
  { type: "pong" },
];

it("reads each frame", () => {
  expect(FRAMES.map((frame) => readFrame(JSON.stringify(frame)))).toEqual(FRAMES);
});

it("drops a frame that is cut short, or has a value of the wrong type anywhere", () => {
  const random = seeded(4);
  for (let round = 0; round < 2000; round++) {
    const frame = FRAMES[random(FRAMES.length)];
    const text = JSON.stringify(frame);
    expect(readFrame(text.slice(0, random(text.length)))).toBeUndefined();
    let count = 0;
    JSON.stringify(frame, (_, value) => (count++, value));
    let place = random(count);
    const damaged = JSON.stringify(frame, (_, value) => (place-- === 0 ? [null, [[]]][random(2)] : value));
    expect(readFrame(damaged), damaged).toBeUndefined();
  }
});

it.each(["https://*.example", "https://shop.example/path", "shop.example", "file://"])(
  "drops a request for %s",
  (origin) => {
    expect(readFrame(JSON.stringify({ type: "grantWanted", id: "g", origin, summary: "" }))).toBeUndefined();
  },
);

it("finds the socket under the chat's path, as securely as the chat", () => {
  expect(socketUrl("https://a.example/chat/")).toBe("wss://a.example/chat/api/devices/socket");
});
