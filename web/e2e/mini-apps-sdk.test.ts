import { createRemoteJWKSet, jwtVerify } from "jose";
import { cp, mkdir, mkdtemp, readFile, rm, symlink, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import type { Frame, Locator, Page } from "playwright-core";
import { afterAll, afterEach, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import type { AppToken } from "../client/src/generated/protocol.ts";
import type { Sidelight } from "../sdk/src/types.ts";
import { buildConsumer } from "./sdk/consumer.ts";
import { form, game, PARENT, webMcp } from "./sdk/pages.ts";
import { run, serveWithNode } from "./sdk/programs.ts";
import { type AppServer, callTool, composer, launchBrowser, scriptedConfig, send, Stack } from "./support/index.ts";
import { serveApp } from "./support/miniApps.ts";
import { binaryPath } from "./support/process.ts";

declare const sidelight: Sidelight;

const SECRET = "a secret of more than thirty-two characters";

let stack: Stack;
let scratch: string;
let pages: AppServer;
let tag: string;
let sections = '[owner]\nname = "Front desk"\n';
const files: Record<string, string> = {};

beforeAll(async () => {
  [stack, pages] = await Promise.all([Stack.start(), serveApp("pages", files)]);
  scratch = await mkdtemp(join(tmpdir(), "sidelight-sdk-"));
  tag = `<script src="${stack.server.url}/sdk.js"></script>`;
  Object.assign(files, { "/form": form(tag), "/lamp": webMcp(tag), "/parent": PARENT });
  const signed = entry("signed", `${pages.url}/form`, `secret = "${SECRET}"\naudience = "ledger"`);
  sections +=
    entry("form", `${pages.url}/form`) +
    entry("lamp", at("lamp", "/lamp")) +
    entry("react", at("react", "/react")) +
    signed;
  await stack.server.restart({ config: scriptedConfig(stack.model.url) + sections });
});
afterEach(() => stack.closePages());
afterAll(() => Promise.all([stack?.stop(), pages?.stop(), rm(scratch, { recursive: true, force: true })]));

const at = (name: string, path: string) => pages.url.replace("pages.", `${name}.`) + path;
const entry = (id: string, url: string, rest = "") =>
  `[apps.${id}]\nname = "${id}"\nurl = "${url}"\ntrusted = true\n${rest}\n`;
const button = (within: Page | Frame, name: string) => within.getByRole("button", { name, exact: true });
const read = (page: Page) => callTool(stack, page, "get_app_context");
const tokenOf = async (id: string) => (await stack.server.api<AppToken>("POST", `/api/apps/${id}/token`)).token;
const lastRequest = async () => JSON.stringify((await stack.model.requests()).at(-1)?.body);

async function addApp(id: string, section: string): Promise<void> {
  await stack.server.rewriteConfig(scriptedConfig(stack.model.url) + (sections += section));
  await expect
    .poll(() => stack.server.api("GET", "/api/apps"))
    .toHaveProperty("apps", expect.arrayContaining([expect.objectContaining({ id })]));
}

async function frameOf(page: Page): Promise<Frame> {
  const frame = (await (await page.locator(".mini-frame iframe").elementHandle())?.contentFrame()) as Frame;
  await frame.waitForURL(/\.localhost/);
  return frame;
}

async function open(id: string): Promise<{ page: Page; frame: Frame }> {
  const page = await stack.openPage({ path: `/apps/${id}`, colorScheme: "light" });
  return { page, frame: await frameOf(page) };
}

async function callAndAllow(page: Page, name: string, args: unknown): Promise<string> {
  return (await Promise.all([callTool(stack, page, name, args), button(page, "Allow once").click()]))[0];
}

/** Points at an element with a click, or with a box around it. */
async function pick(page: Page, target: Locator, gesture: "click" | "box"): Promise<void> {
  await target.scrollIntoViewIfNeeded();
  await button(page, "Point and ask").click();
  await page.getByRole("application").waitFor();
  const { x = 0, y = 0, width = 0, height = 0 } = (await target.boundingBox()) ?? {};
  if (gesture === "click") await page.mouse.click(x + width / 2, y + height / 2);
  else {
    await page.mouse.move(x - 2, y - 2);
    await page.mouse.down();
    await page.mouse.move(x + width + 2, y + height + 2, { steps: 2 });
    await page.mouse.up();
    await button(page, "Attach").click();
  }
  await page.getByRole("application").waitFor({ state: "detached" });
}

/** Sends what has been picked, and returns the request that the model got. */
async function sendPicks(page: Page): Promise<string> {
  await stack.model.reply([{ when: "About these" }, { text: "Picks seen" }]);
  await send(page, "About these");
  await page.getByText("Picks seen").first().waitFor();
  return lastRequest();
}

describe("the script tag alone", () => {
  test("is under 5,000 bytes gzipped", async () => {
    const script = await (await fetch(`${stack.server.url}/sdk.js`)).text();
    expect(script).toContain("ui/element-at");
    expect(gzipSync(script).length).toBeLessThan(5000);
  });

  test("gives the game 2048 context, selection and picking", async () => {
    const served = await serveApp("game", game(tag));
    onTestFinished(served.stop);
    await addApp("game", entry("game", served.url));
    const { page, frame } = await open("game");
    // Loaded dice: every new tile is a 2, in the first free cell.
    await frame.evaluate(() => void (Math.random = () => 0));
    await frame.getByText("New Game").click();
    await page.keyboard.press("ArrowUp");
    await frame.locator(".tile-4").waitFor();

    const context = await read(page);
    expect(context).toMatch(/# 2048\n4\n[^]*New Game\n[^]*^4$/m);
    expect(context).not.toContain("Try again");

    await frame.locator(".game-intro strong").selectText();
    await button(page, "Ask about this").click();
    await pick(page, frame.locator(".game-explanation"), "click");
    await pick(page, frame.locator(".best-container"), "box");
    expect(await page.getByRole("list", { name: "Picks" }).getByRole("listitem").allInnerTexts()).toEqual([
      "2048 tile!",
      expect.stringMatching(/^How to play/i),
      "4",
    ]);
  });

  test("gives what is visible and no password, also to a chat opened as localhost, and gets no token", async () => {
    const page = await stack.openPage({ signIn: false, path: "about:blank" });
    const requests: string[] = [];
    page.on("request", (request) => requests.push(request.url()));
    const alias = stack.server.url.replace("127.0.0.1", "localhost");
    await page.goto(`${alias}/login?token=${stack.server.token}`);
    await page.goto(`${alias}/apps/form`);
    const frame = await frameOf(page);
    await frame.getByLabel("City").fill("Lisbon");
    await frame.getByLabel("Key").evaluate((field: HTMLInputElement) => (field.type = "text"));

    const context = await read(page);
    expect(context).toContain(
      [
        "# Tea order",
        "City [Lisbon] [Key: hidden] [Code: hidden]",
        "[checked] Express [Green]",
        "Item | Note | Cost |",
        "Sencha | | 3 |",
        "Terms",
        "In a shadow and slotted",
        "[A teapot: image]",
      ].join("\n"),
    );
    expect(context).not.toMatch(/SECRET|UNSEEN/);
    expect(requests.filter((url) => url.endsWith("/token"))).toEqual([]);
    await frame.getByLabel("Key").evaluate((field) => field.parentElement?.setAttribute("data-sidelight-select", ""));
    await pick(page, frame.getByLabel("Key"), "click");
    expect(await sendPicks(page)).toMatch(/points at this.*Lisbon/);
    expect(await lastRequest()).not.toContain("SECRET");

    await frame.evaluate(() => document.body.append("word ".repeat(10_000)));
    expect(await read(page)).toContain("[The page goes on.]");
  });

  test("does nothing outside a frame", async () => {
    const page = await stack.openPage({ signIn: false, path: `${pages.url}/form` });
    const outcome = await page.evaluate(async () => {
      sidelight.addTool({ name: "a", description: "A", execute: () => 1 })();
      sidelight.watchSelection(true);
      const token = await sidelight.token().catch(String);
      return [await sidelight.ready, await sidelight.openChat(), "modelContext" in document, token];
    });
    expect(outcome).toEqual([false, false, false, "Error: This page is not open in Sidelight"]);
  });

  test.each([
    ["another parent", "/form", ["end"]],
    ["the parent that data-host names, and no other window", "/named", ["ui/initialize", 2, "end"]],
  ])("framed by %s", async (_, path, expected) => {
    files["/named"] = form(tag.replace("<script", `<script data-host="${at("parent", "")}"`));
    const page = await stack.openPage({ signIn: false, path: `${at("parent", "/parent")}?${pages.url}${path}` });
    const [, guest, sibling] = page.frames() as [Frame, Frame, Frame];
    await guest.getByText("Tea order").waitFor();
    // A task later, so after any answer to what came before.
    await guest.evaluate(() =>
      addEventListener("message", ({ data }) => data.id === 2 && setTimeout(() => parent.postMessage("end", "*"))),
    );
    const ask = (id: number) =>
      parent[0]?.postMessage({ jsonrpc: "2.0", protocol: "thunderbolt-miniapp", id, method: "ui/get-context" }, "*");
    await sibling.evaluate(ask, 1);
    await page.evaluate(ask, 2);
    await expect.poll(() => page.evaluate("heard")).toContain("end");
    expect(await page.evaluate("heard")).toEqual(expected);
  });
});

test("lines that run after the handshake add context, tools, theme, a hit test, drafts, errors and files", async () => {
  const { page, frame } = await open("form");
  await frame.evaluate(async () => {
    await sidelight.ready;
    const annotations = { readOnlyHint: true };
    sidelight.addContext(() => ({ data: new Proxy({ boxes: 12, method() {} }, {}) }));
    sidelight.addTool({
      name: "fail",
      description: "Fails.",
      annotations,
      execute: () => Promise.reject(new Error("Out of tea")),
    });
    sidelight.addTool({
      name: "hold",
      description: "Waits to be cancelled.",
      annotations,
      execute: (_, { signal }) =>
        new Promise(() => {
          document.body.append("Holding. ");
          signal.onabort = () => document.body.append("Let go.");
        }),
    });
    sidelight.onHost(({ theme }) => (document.body.className = theme));
    const rect = (document.getElementById("map") as Element).getBoundingClientRect();
    const shop = { id: "shop", label: "Shop", text: "The corner shop", data: { pin: 41 }, rect };
    sidelight.setHitTest({ elementAt: (x, y) => (document.elementFromPoint(x, y)?.id === "map" ? shop : undefined) });
    addEventListener("unhandledrejection", sidelight.reportError);
  });
  await frame.locator("body.light").waitFor();
  await page.emulateMedia({ colorScheme: "dark" });
  await frame.locator("body.dark").waitFor();

  expect(await read(page)).toMatch(/Tea order[^]*"boxes": ?12/);
  expect(await callTool(stack, page, "form_fail")).toContain("Out of tea");
  await stack.model.reply([{ when: "Hold on" }, { call: { name: "form_hold" } }]);
  await send(page, "Hold on");
  await frame.getByText("Holding.").waitFor();
  await button(page, "Stop").click();
  await frame.getByText("Let go.").waitFor();

  await pick(page, frame.locator("#map"), "click");
  await pick(page, frame.locator("#row"), "click");
  expect(await sendPicks(page)).toMatch(/The corner shop.*pin.*41.*Item: Sencha/);

  await frame.locator("h1").selectText();
  await button(page, "Ask about this").waitFor();
  await frame.evaluate(() => sidelight.watchSelection(false));
  await button(page, "Ask about this").waitFor({ state: "detached" });

  expect(await frame.evaluate(() => sidelight.openChat("Why green?"))).toBe(true);
  await expect.poll(() => composer(page).inputValue()).toBe("Why green?");
  await frame.addScriptTag({ content: 'Promise.reject(new Error("The kettle broke"))' });
  await page.getByText("The kettle broke").waitFor();

  const [download] = await Promise.all([
    page.waitForEvent("download"),
    frame.evaluate(() => sidelight.download("thé #1.png", new Blob([Uint8Array.of(0, 255, 62)]))),
    page.getByRole("button", { name: /^(Save|Download)$/ }).click(),
  ]);
  expect([download.suggestedFilename(), ...(await readFile(await download.path()))]).toEqual([
    "thé #1.png",
    0,
    255,
    62,
  ]);
});

test.each([
  ["the browser's own", ["--enable-features=WebMCP"], "ModelContext"],
  ["the SDK's", [], "EventTarget"],
])("tools on %s document.modelContext are picked up unchanged", async (_, flags, kind) => {
  const browser = flags.length > 0 ? await launchBrowser(flags) : stack.browser;
  if (browser !== stack.browser) onTestFinished(() => browser.close());
  const page = await browser.newPage({ baseURL: stack.server.url, viewport: { width: 1440, height: 900 } });
  await page.goto(`/login?token=${stack.server.token}`);
  await page.goto("/apps/lamp");
  expect(await (await frameOf(page)).evaluate("document.modelContext.constructor.name")).toBe(kind);

  const dimmed = callTool(stack, page, "lamp_lamp_dim", { level: 3 });
  await page.getByLabel("Approval", { exact: true }).getByText("Dim the lamp").waitFor();
  await button(page, "Allow once").click();
  expect(await dimmed).toMatch(/^Dimmed to 3$/m);

  expect(await callTool(stack, page, "lamp_swap")).toContain("Done.");
  await expect.poll(() => callTool(stack, page, "lamp_watts")).toContain('{"watts":9}');
  expect(await lastRequest()).not.toContain("Sets the level.");
});

test("a call that was approved for one page does not run in the next, which is still loading", async () => {
  const { page, frame } = await open("lamp");
  const late = callTool(stack, page, "lamp_lamp_dim", { level: 3 });
  await button(page, "Allow once").waitFor();
  // It has its tools, but a script that never comes keeps it from shaking hands.
  files["/slow"] = `${webMcp(tag)}<p>Loading</p><script src="/never.js"></script>`;
  await page.route("**/never.js", () => undefined);
  await frame.goto(at("lamp", "/slow"), { waitUntil: "commit" });
  await frame.getByText("Loading").waitFor();
  await button(page, "Allow once").click();
  expect(await late).toContain("The app has no tool lamp.dim");
});

test("the packed package type-checks, renders on a server, and its hook works under StrictMode", async () => {
  const { html, script } = await buildConsumer(join(scratch, "consumer"), stack.server.url);
  expect(html).toContain("Count 0, alone");
  // With the tag too, which must share its handshake with the bundled copy.
  files["/react"] = `<!doctype html>${tag}<div id="root">${html}</div><script src="/react.js"></script>`;
  files["/react.js"] = script;
  const { page, frame } = await open("react");
  await frame.getByText("Count 0, light").waitFor();

  expect(await callTool(stack, page, "react_add")).toContain("It was 0");
  expect(await callTool(stack, page, "react_add")).toContain("It was 1");
  expect(await read(page)).toMatch(/Count 2, light[^]*"tally": ?2/);

  await button(frame, "Remove").click();
  expect(await read(page)).not.toContain("tally");
  await expect.poll(() => read(page).then(lastRequest)).not.toContain("Adds one.");
  expect(await page.pageErrors()).toEqual([]);
});

test("the starter works as `sidelight app new` prints it", async () => {
  await writeFile(join(scratch, "sidelight.toml"), `public_url = "${stack.server.url}"`);
  const printed = await run(scratch, binaryPath("sidelight"), "app", "new", "chores", "--config", "sidelight.toml");
  const served = await serveWithNode(scratch, /node (\S+)/.exec(printed)?.[1] ?? printed);
  onTestFinished(served.stop);
  const section = /\[apps\.chores\]\n(.+=.+\n)+/.exec(printed)?.[0] ?? printed;
  await addApp("chores", section.replace(/http:\/\/chores\.localhost:\d+/, served.url));

  const { page, frame } = await open("chores");
  expect(await callAndAllow(page, "chores_add_task", { title: "Water <b>ferns</b>" })).toContain("3 tasks");
  await frame.getByLabel("Water <b>ferns</b>").check();
  expect(await read(page)).toContain("[checked] Water");
});

describe("tokens", () => {
  test("the example's backend knows the person by theirs, and refuses any other", async () => {
    const folder = join(scratch, "rooms");
    const filter = (path: string) => !path.endsWith("node_modules");
    await cp(join(import.meta.dirname, "../../examples/rooms"), folder, { recursive: true, filter });
    await mkdir(join(folder, "node_modules"));
    await symlink(join(import.meta.dirname, "../node_modules/jose"), join(folder, "node_modules/jose"));
    const served = await serveWithNode(folder, "server.mjs", { SIDELIGHT_URL: stack.server.url });
    onTestFinished(served.stop);
    await addApp("rooms", entry("rooms", served.url));

    const { page, frame } = await open("rooms");
    await frame.getByText("Signed in as Front desk").waitFor();
    const booking = { room: "Studio", hour: 10, title: "Planning" };
    expect(await callAndAllow(page, "rooms_book_room", booking)).toContain("Studio is taken at 10:00 by Design");
    await callAndAllow(page, "rooms_book_room", { ...booking, hour: 11 });
    await button(frame, "Cancel Studio at 11:00").waitFor();
    expect(await read(page)).toContain("Planning Front desk");

    const statusWith = async (token: string) => {
      const url = `http://127.0.0.1:${new URL(served.url).port}/api/bookings`;
      return (await fetch(url, { headers: { authorization: `Bearer ${token}` } })).status;
    };
    const tokens = [await tokenOf("rooms"), await tokenOf("form"), await tokenOf("signed"), ""];
    expect(await Promise.all(tokens.map(statusWith))).toEqual([200, 401, 401, 401]);
  });

  test("jose accepts an app's own, and refuses another app's and an expired one, which the SDK replaces", async () => {
    await stack.server.restart({
      config: `${scriptedConfig(stack.model.url)}${sections}[limits]\napp_token_seconds = 3\n`,
    });
    const issuer = stack.server.url;
    const keys = createRemoteJWKSet(new URL(`${issuer}/.well-known/jwks.json`));
    const secret = new TextEncoder().encode(SECRET);
    const outcome = (verified: Promise<{ protectedHeader: { alg: string } }>) =>
      verified.then(({ protectedHeader }) => protectedHeader.alg, String);
    const checks = {
      form: (token: string) => outcome(jwtVerify(token, keys, { issuer, audience: pages.url })),
      signed: (token: string) => outcome(jwtVerify(token, secret, { issuer, audience: "ledger" })),
    };
    expect(await checks.form(await tokenOf("lamp"))).toContain('unexpected "aud"');
    expect(await checks.signed(await tokenOf("form"))).toMatch(/Error/);

    const lives = Object.entries({ form: "ES256", signed: "HS256" }).map(async ([id, algorithm]) => {
      const check = checks[id as keyof typeof checks];
      const { frame } = await open(id);
      const token = () => frame.evaluate(() => sidelight.token());
      let first = "";
      await expect.poll(async () => check((first = await token()))).toBe(algorithm);
      await expect.poll(() => check(first)).toContain("JWTExpired");
      await expect.poll(async () => check(await token())).toBe(algorithm);
    });
    await Promise.all(lives);
  });
});
