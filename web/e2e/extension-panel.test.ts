import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import type { Page } from "playwright-core";
import { afterAll, beforeAll, expect, test } from "vitest";
import type { Pairing } from "../client/src/generated/protocol.ts";
import { answerAsk, devices, openAsk, until } from "./extension/calls.ts";
import { expectAccessibleInBothThemes } from "./support/access.ts";
import { act, Extension, newThread } from "./support/extension.ts";
import { Model, scriptedConfig, Server } from "./support/index.ts";

const site = createServer((request, response) => {
  if (request.url === "/never") return void site.emit("stalled", response);
  response.setHeader("content-type", "text/html").end("<h1>Orders</h1><label>Note <input></label>");
});
const host = {} as { server: Server };
let model: Model;
let extension: Extension;
let panel: Page;
let thread: string;

/** Each name is an origin of its own. */
const origin = (name: string): string => `http://${name}.localhost:${(site.address() as AddressInfo).port}`;
const newCode = async (): Promise<string> => (await host.server.api<Pairing>("POST", "/api/devices/pairing")).code;
const inWorker = async <T>(script: string): Promise<T> => (await extension.worker()).evaluate<T>(script);
const statusIs = (title: string): Promise<void> =>
  panel.getByRole("status").getByText(title, { exact: true }).waitFor();
const press = (name: string, page = panel): Promise<void> => page.getByRole("button", { name, exact: true }).click();
const alertSays = (text: string): Promise<void> => panel.getByRole("alert").filter({ hasText: text }).waitFor();
const open = (name: string, summary?: string) => act(host, thread, { type: "open_tab", url: origin(name) }, summary);
const chromeOrigins = (): Promise<string[]> => inWorker("chrome.permissions.getAll().then((all) => all.origins)");

async function submitCode(code: string): Promise<void> {
  await panel.getByLabel("Pairing code").fill(code);
  await panel.keyboard.press("Enter");
}

async function expectFlawless(page: Page): Promise<void> {
  await page.bringToFront();
  await page.emulateMedia({ reducedMotion: "reduce" });
  await expectAccessibleInBothThemes(page, { strict: true, fitting: "html" });
}

beforeAll(async () => {
  [model] = await Promise.all([Model.start(), once(site.listen(0, "127.0.0.1"), "listening")]);
  host.server = await Server.start({ config: scriptedConfig(model.url) });
  extension = await Extension.start(host);
  [panel, thread] = await Promise.all([extension.panel(), newThread(host)]);
  await panel.setViewportSize({ width: 320, height: 720 });
});

afterAll(async () => {
  await Promise.all([extension?.stop(), host.server?.stop(), model?.stop()]);
  site.close().closeAllConnections();
});

// One browser goes through these in order, from its first pairing to its last.

test("a code that is malformed, unreachable or wrong says so, and a wrapped one pairs", async () => {
  await statusIs("Not paired");
  const code = await newCode();
  await submitCode(code.slice(4));
  await alertSays("not a whole pairing code");
  await submitCode(`sl1.${Buffer.from(`${origin("nothing")}/`).toString("base64url")}.secret`);
  await alertSays(`cannot be reached at ${origin("nothing")}`);
  await submitCode(code.slice(0, -1));
  await alertSays("wrong, used or expired");
  await panel.getByText(`This code is for ${host.server.url}/`).waitFor();
  await expectFlawless(panel);

  await submitCode(` “${code.slice(0, 20)}\n  ${code.slice(20)}” `);
  await statusIs("Connected");
  expect(await devices(host)).toMatchObject([{ name: expect.stringMatching(/^Chrome/), state: "connected" }]);
});

test("a site is added by hand, as exactly one origin", async () => {
  const field = panel.getByRole("textbox", { name: "Site" });
  await field.fill("*.example.com");
  await press("Add site");
  await alertSays("Write one site");
  await field.fill(host.server.url);
  await press("Add site");
  await alertSays("own pages cannot be granted");

  await extension.grant(origin("shop"));
  expect(await chromeOrigins()).toEqual([`${origin("shop")}/*`]);
  expect(await open("shop")).toMatchObject({ state: "done" });
});

test("a content script can neither read the credential nor command the worker", async () => {
  const got = await inWorker(`(async () => {
    const [tab] = await chrome.tabs.query({ url: "${origin("shop")}/*" });
    const func = async () => {
      const attempts = [() => chrome.storage.local.get(null), () => chrome.storage.session.get(null),
        () => chrome.runtime.sendMessage({ type: "pause", on: true })];
      return Promise.all(attempts.map((attempt) => Promise.resolve().then(attempt).then((it) => it ?? "nothing", () => "nothing")));
    };
    return (await chrome.scripting.executeScript({ target: { tabId: tab.id }, func }))[0].result;
  })()`);
  expect(got).toEqual(["nothing", "nothing", "nothing"]);
  expect(await devices(host)).toMatchObject([{ state: "connected" }]);
});

test("the log has each step, its site and its outcome, and nothing that was typed", async () => {
  const steps = [
    { type: "fill_field", selector: "input", value: "hunter2" },
    { type: "extract", selector: "table" },
  ];
  await act(host, thread, steps, "Write hunter2", { answer: "allow" });
  const rows = panel.getByRole("list", { name: "Recent actions" }).getByRole("listitem");
  await expect
    .poll(async () => (await rows.allInnerTexts()).map((text) => text.split("\n").slice(0, 3)))
    .toEqual([
      ["Read an element", "Not found", origin("shop")],
      ["Type in a field", "Done", origin("shop")],
      ["Open a tab", "Done", origin("shop")],
    ]);
  expect(JSON.stringify(await inWorker("chrome.storage.local.get(null)"))).not.toContain("hunter2");
});

test("a request for a site shows as text, with a badge and a notification, until it is settled", async () => {
  const attention = () =>
    inWorker(
      "Promise.all([chrome.action.getBadgeText({}), chrome.notifications.getAll().then((all) => Object.keys(all).length)])",
    );
  const summary = "Read <img src=x> the <b>news</b>";
  const refused = open("news", summary);
  await panel.getByText(summary).waitFor();
  await expect.poll(attention).toEqual(["1", 1]);
  await expectFlawless(panel);
  await press("Refuse");
  expect((await refused).text).toContain("HOST_PERMISSION_REQUIRED");
  await expect.poll(attention).toEqual(["", 0]);

  const denied = open("news", summary);
  await panel.getByText(summary).waitFor();
  await answerAsk(host, await openAsk(host, thread), "deny");
  await denied;
  await panel.getByText(summary).waitFor({ state: "detached" });
});

test("removing a grant stops its step, and Chrome's permission alone is no grant", async () => {
  const stalled = once(site, "stalled");
  const waiting = act(host, thread, { type: "open_tab", url: `${origin("shop")}/never` });
  const [response] = await stalled;
  await panel.bringToFront();
  await press(`Remove ${origin("shop")}`);
  expect((await waiting).text).toContain("took away access");
  response.end();
  await expect.poll(chromeOrigins).toEqual([]);

  await panel.evaluate(`chrome.permissions.request({ origins: ["${origin("shop")}/*"] })`);
  expect(await chromeOrigins()).toHaveLength(1);
  const opened = open("shop");
  await press("Grant access");
  expect(await opened).toMatchObject({ state: "done" });
});

test("a site that is taken away in Chrome's settings leaves the list", async () => {
  const settings = extension.context.pages().find((page) => page.url() === "chrome://extensions/");
  await settings?.evaluate(`chrome.developerPrivate.removeHostPermission("${extension.id}", "${origin("shop")}/*")`);
  await panel.getByText("None yet").waitFor();
});

test("a click that has to start the worker still grants", async () => {
  const installId = await inWorker("chrome.storage.local.get('installId')");
  await extension.stopWorker();
  await panel.bringToFront();
  await extension.skipChromePrompt(origin("shop"));
  await panel.getByRole("textbox", { name: "Site" }).fill(origin("shop"));
  await press("Add site");
  await panel.getByRole("button", { name: `Remove ${origin("shop")}` }).waitFor();
  await statusIs("Connected");
  expect(await inWorker("chrome.storage.local.get('installId')")).toEqual(installId);
});

test("with no push service, it says so and stays connected", async () => {
  await panel.getByRole("switch", { name: "Sleep between tasks" }).click();
  await alertSays("so it stays awake");
  expect(await act(host, thread, { type: "list_tabs" })).toMatchObject({ state: "done" });
  await expectFlawless(panel);
  await panel.getByRole("switch", { name: "Sleep between tasks" }).click();
  await panel.getByText("so it stays awake").waitFor({ state: "detached" });
});

test("it says why it is offline, and tells the server on its return what was changed meanwhile", async () => {
  await host.server.kill();
  await statusIs("Offline");
  await panel.getByText("The server cannot be reached.").waitFor();
  await panel.getByLabel("Name").fill("Work laptop");
  await panel.keyboard.press("Enter");
  await panel.getByRole("switch", { name: "Pause" }).press("Space");
  await statusIs("Paused");
  await host.server.restart();
  await expect.poll(() => devices(host)).toMatchObject([{ name: "Work laptop", state: "paused" }]);
});

test("a revoked browser says so, and pairs again still paused and with its grants", async () => {
  await host.server.api("DELETE", `/api/devices/${(await devices(host))[0]?.id}`);
  await statusIs("Revoked");
  expect(await inWorker("chrome.storage.local.get('credential')")).toEqual({ credential: null });
  await submitCode(await newCode());
  await panel.getByRole("switch", { name: "Pause", checked: true }).click();
  await statusIs("Connected");
  await panel.getByRole("button", { name: `Remove ${origin("shop")}` }).waitFor();
});

test("a notification's click opens the panel in a window, where Chrome refuses the side panel", async () => {
  const opening = extension.context.waitForEvent("page");
  await inWorker("chrome.notifications.onClicked.dispatch(String(chrome.windows.WINDOW_ID_NONE))");
  const opened = await opening;
  await opened.getByRole("switch", { name: "Pause" }).waitFor();
  await opened.close();
});

test("the real popup opens the real side panel, which grants a site and unpairs", async () => {
  /** Playwright finds these surfaces only when it connects. */
  async function surface(contextType: string, path: string): Promise<Page> {
    await until(contextType, () =>
      inWorker(`chrome.runtime.getContexts({ contextTypes: ["${contextType}"] }).then((all) => all[0]?.documentUrl)`),
    );
    await extension.detach();
    await extension.attach();
    return until(path, () => extension.context.pages().find((page) => page.url().endsWith(path)));
  }

  await extension.skipChromePrompt(origin("news"));
  await extension.closePanel();
  const opened = open("news", "Read today's front page");
  await openAsk(host, thread);
  await inWorker("chrome.action.openPopup()");
  const popup = await surface("POPUP", "/popup.html");
  await popup.getByRole("button", { name: "Grant access" }).waitFor();
  await expectFlawless(popup);
  // The popup closes itself, perhaps before Playwright has seen the click through.
  await Promise.race([popup.waitForEvent("close"), press("Open side panel", popup)]);

  panel = await surface("SIDE_PANEL", "/panel.html");
  await press("Grant access");
  expect(await opened).toMatchObject({ state: "done" });
  await press("Unpair");
  await press("Unpair and remove grants");
  await statusIs("Not paired");
  await expect.poll(() => devices(host)).toEqual([]);
  expect(await chromeOrigins()).toEqual([]);
});
