import { mkdtemp, readdir, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Page } from "playwright-core";
import { afterAll, afterEach, beforeAll, expect, it } from "vitest";
import type { StepOutcome } from "../client/src/generated/protocol.ts";
import { browserArguments, readThread } from "./extension/calls.ts";
import { expectAccessibleInBothThemes } from "./support/access.ts";
import { AudioService, babble, makeSound, scriptMicrophone, watchLoudspeaker } from "./support/audio.ts";
import { composer, type PageOptions, scriptedConfig, send, Stack, type Step, threadId } from "./support/index.ts";
import { ScriptedDevice } from "./support/scriptedDevice.ts";

const SHOP = "https://shop.example.com";
const DONE: StepOutcome = { kind: "done", text: "Done", activeUrl: `${SHOP}/basket` };
const REMINDER = "That needs a tap on the screen. A spoken answer does not count.";

let stack: Stack;
let audio: AudioService;
let folder: string;

const config = (modelUrl: string, credits = "") =>
  `${scriptedConfig(modelUrl)}\n[voice]\nbase_url = "${audio.url}"\n\n[credits]\nvoice_per_minute = 6\n${credits}`;

beforeAll(async () => {
  [audio, folder] = await Promise.all([AudioService.start(), mkdtemp(join(tmpdir(), "sidelight-voice-"))]);
  const file = join(folder, "microphone.wav");
  await writeFile(file, babble());
  const flags = ["--use-fake-device-for-media-stream", `--use-file-for-fake-audio-capture=${file}`];
  stack = await Stack.start({ config, flags });
});
afterEach(() => stack.closePages());
afterAll(() => Promise.all([stack.stop(), audio.stop(), rm(folder, { recursive: true })]));

const button = (page: Page, name: string | RegExp) => page.getByRole("button", { name, exact: true });
const bar = (page: Page) => page.getByRole("region", { name: /^(Voice|Dictation)$/ });
const state = (page: Page, label: string) => bar(page).getByText(label, { exact: true }).waitFor();
const clock = (page: Page) => page.getByRole("timer", { name: "Time", exact: true }).innerText();
const lastPlayed = (page: Page, count = 1) => expect.poll(async () => (await audio.played(page)).slice(-count));
const browse = (summary: string, action: object = { type: "outline" }): Step[] => [
  { call: { name: "browser_action", arguments: browserArguments(action, summary) } },
];

async function converse(options?: PageOptions): Promise<Page> {
  const page = await stack.openPage(options);
  await Promise.all([scriptMicrophone(page), watchLoudspeaker(page)]);
  await button(page, "Voice").click();
  await state(page, "Listening");
  return page;
}

async function beginSaying(page: Page): Promise<void> {
  await makeSound(page, true);
  await state(page, "Hearing you");
}

async function finishSaying(page: Page, transcript: string): Promise<void> {
  audio.transcripts.push(transcript);
  await makeSound(page, false);
  await expect.poll(() => audio.transcripts).toEqual([]);
}

async function say(page: Page, transcript: string): Promise<void> {
  await beginSaying(page);
  await finishSaying(page, transcript);
}

it("answers from the first sentence, goes on after a cough, stops for words, and ends on Escape", async () => {
  await stack.model.reply(
    [{ text: "It is **3.5 km**, says Dr. Who at length. Go by [bus](https://example.com). Th" }, { gate: "never" }],
    [{ text: "Take the tram.\n```\nroute(4)\n```\nMore at length. " }, { gate: "later" }, { text: "The end." }],
  );
  const page = await converse();
  const id = await threadId(page);
  await say(page, "How far is it?");
  const first = "It is 3.5 km, says Dr. Who at length.";
  await expect.poll(() => audio.sounding(page)).toEqual([first]);
  await expect.poll(() => audio.lines).toContain("Go by bus.");
  await state(page, "Speaking");
  await expectAccessibleInBothThemes(page);

  await beginSaying(page);
  await expect.poll(() => audio.sounding(page)).toEqual([]);
  await finishSaying(page, "[coughs]");
  await expect.poll(() => audio.sounding(page)).toEqual([first]);
  expect((await readThread(stack, id)).status).toBe("running");

  await say(page, "And by tram?");
  await expect
    .poll(() => audio.played(page))
    .toEqual([first, first, "Take the tram.", "The code is in the thread.", "More at length."]);

  await page.keyboard.press("Escape");
  await button(page, "Voice").waitFor();
  await expect.poll(() => audio.sounding(page)).toEqual([]);
  expect(await page.evaluate("track.readyState")).toBe("ended");
  await stack.model.release("later");
  await expect.poll(async () => (await readThread(stack, id)).status).toBe("idle");
  const { messages } = await readThread(stack, id);
  expect(messages.map(({ spoken, ending }) => spoken ?? ending?.reason)).toEqual([true, "interrupted", true, "done"]);
  await page.getByText("And by tram?").waitFor();

  await button(page, /^Cost: /).click();
  await page.getByRole("row", { name: /^Conversation Voice \d/ }).waitFor();
});

it("listens through a browser task with the clock paused, ties the result to it, and takes no spoken approval", async () => {
  const device = await ScriptedDevice.pair(stack.server, "Laptop");
  const page = await converse({ colorScheme: "dark", viewport: { width: 390, height: 844 } });
  const id = await threadId(page);
  const clockIs = (pattern: RegExp) => expect.poll(() => clock(page)).toMatch(pattern);

  await stack.model.reply(browse("Check the basket"), [{ text: "It holds two books." }], [{ text: "It is noon." }]);
  await send(page, "What is in my basket?");
  const task = await device.task();
  await lastPlayed(page).toEqual(["Working in your browser: Check the basket. I am still listening."]);
  await clockIs(/^Paused/);
  await say(page, "What time is it?");
  await page.getByRole("list", { name: "Queued" }).getByText("What time is it?").waitFor();
  await expectAccessibleInBothThemes(page);
  // The result comes while they are speaking again, and must outlast that.
  await beginSaying(page);
  device.send({ type: "reply", taskId: task.id, outcome: DONE });
  await page.getByText("It is noon.").waitFor();
  await clockIs(/^\d/);
  await stack.model.reply([{ text: "Gladly." }]);
  await finishSaying(page, "Thanks a lot.");
  await lastPlayed(page, 2).toEqual(["About “Check the basket”: It holds two books.", "Gladly."]);

  await stack.model.reply(browse("Read the price"), [{ text: "The page is gone." }]);
  await send(page, "And the price?");
  await clockIs(/^Paused/);
  await device.reply({ kind: "failed", code: "EXECUTION_TIMEOUT", message: "It took too long.", mayHaveRun: false });
  await lastPlayed(page).toEqual(["The page is gone."]);
  await clockIs(/^\d/);

  await stack.model.reply(browse("Pay", { type: "click", selector: "#pay" }));
  await send(page, "Pay for them");
  const target = { origin: SHOP, url: `${SHOP}/basket`, element: 'button "Pay"', binding: "binding" };
  await device.reply({ kind: "inspected", target });
  await lastPlayed(page).toEqual([expect.stringMatching(/^This needs your approval: .+ Please answer on the screen/)]);
  await say(page, "Yes.");
  await lastPlayed(page).toEqual([REMINDER]);
  await say(page, "Yes, I approve of that payment.");
  await lastPlayed(page, 2).toEqual([REMINDER, REMINDER]);
  await button(page, "Withdraw").click();
  await expect.poll(() => composer(page).inputValue()).toBe("Yes, I approve of that payment.");
  expect(await readThread(stack, id)).toMatchObject({ asks: [{ kind: "approval" }], queued: [] });

  await button(page, "Allow once").click();
  await device.task();
  await clockIs(/^Paused/);
  await button(page, "Stop").click();
  await lastPlayed(page).toEqual([expect.stringMatching(/^About “Pay”: it /)]);
  await clockIs(/^\d/);
  const resumedAt = await clock(page);
  await expect.poll(() => clock(page)).not.toBe(resumedAt);
  device.disconnect();
});

it("dictates through Chromium's microphone once it is allowed, and keeps the words while the service is down", async () => {
  const page = await stack.openPage();
  await composer(page).fill("Note:");
  await button(page, "Dictate").click();
  await page.getByText("The microphone is blocked. Allow it for this site").waitFor();

  await page.context().grantPermissions(["microphone"]);
  audio.down = true;
  await button(page, "Try again").click();
  await page.getByText(/^What you said was not transcribed.*ask an admin/).waitFor();
  await button(page, "Done").click();
  await state(page, "Muted");
  await expectAccessibleInBothThemes(page);
  audio.down = false;
  audio.transcripts.push(" Buy oat milk.");
  await button(page, "Try again").click();
  await bar(page).waitFor({ state: "detached" });
  expect(await composer(page).inputValue()).toBe("Note: Buy oat milk.");
  expect(new URL(page.url()).pathname).toBe("/");

  await page.evaluate(`Object.defineProperty(window, "isSecureContext", { value: false }) && 0`);
  await button(page, "Voice").click();
  await page.getByText("Open Sidelight over https").waitFor();
});

it("beside an app: mutes, stores no audio, outlasts a restart, and says when speech fails, credits run out or voice is not set up", async () => {
  const page = await converse({ path: "/apps/sample" });
  await button(page, "Close the chat").click();
  await button(page, "Chat Voice is on").click();
  await stack.model.reply([{ text: "Hello, at length. Skipped." }]);
  await beginSaying(page);
  audio.transcripts.push("Anybody there?");
  await button(page, "Mute").click();
  await state(page, "Speaking");
  await button(page, "Skip").click();
  await state(page, "Muted");
  expect(await audio.played(page)).toEqual(["Hello, at length."]);
  expect(await page.evaluate("track.enabled")).toBe(false);

  await stack.server.kill();
  await page.getByText("The connection was lost. Voice goes on").waitFor();
  const entries = await readdir(stack.server.dataFolder, { recursive: true, withFileTypes: true });
  const files = entries.filter((entry) => entry.isFile()).map(({ parentPath, name }) => join(parentPath, name));
  const stored = Buffer.concat(await Promise.all(files.map((file) => readFile(file))));
  const recording = audio.recordings[audio.recordings.length - 1];
  const sound = recording.findIndex((byte, at) => at > 44 && byte > 0);
  const traces = ["WAVEfmt", recording.toString("base64", 0, 24), recording.subarray(sound, sound + 64)];
  expect(stored.includes("Anybody there?")).toBe(true);
  expect(traces.filter((trace) => stored.includes(trace))).toEqual([]);

  await stack.server.restart();
  await state(page, "Muted");
  audio.down = true;
  await send(page, "Again");
  await page.getByText("The answer is in the thread, but was not read aloud.").waitFor();
  audio.down = false;
  await send(page, "Once more");
  await lastPlayed(page).toEqual(["OK"]);

  await stack.server.restart({ config: config(stack.model.url, "per_person = 0.001") });
  await page
    .getByRole("status")
    .filter({ hasText: /credits/, has: button(page, "Dismiss") })
    .waitFor();
  expect(await page.evaluate("track.readyState")).toBe("ended");
  await button(page, "Dismiss").click();

  await stack.server.restart({ config: scriptedConfig(stack.model.url) });
  await page.reload();
  await composer(page).waitFor();
  expect(await button(page, /^(Voice|Dictate)$/).count()).toBe(0);
  await page.goto("/settings");
  await page.getByRole("heading", { name: "Voice is not set up" }).waitFor();
});
