/** Each message of MCP Apps, between the probe app and the real product. */

import { readFile } from "node:fs/promises";
import { join } from "node:path";
import schema from "@modelcontextprotocol/ext-apps/schema.json" with { type: "json" };
import { Ajv2020 } from "ajv/dist/2020.js";
import type { Page } from "playwright-core";
import { afterAll, afterEach, beforeAll, beforeEach, describe, expect, test } from "vitest";
import {
  appAt,
  type AppHandle,
  AppServer,
  type Json,
  mcpTable,
  probeHtml,
  serversReady,
  showApp,
} from "./support/apps.ts";
import { callTool, composer, scriptedConfig, send, Stack } from "./support/index.ts";

const text = (text: string) => [{ type: "text", text }];
const RESULT = { content: text("Sunny"), structuredContent: { celsius: 21 }, _meta: { station: "roof" } };
const tool = (name: string) => ({ name, description: `The ${name} tool`, inputSchema: { type: "object" } });

let server: AppServer;
let stack: Stack;
let page: Page;
beforeAll(async () => {
  server = await AppServer.start({
    probe: {},
    whole: {
      tool: { result: RESULT },
      ui: { permissions: { camera: {} }, csp: { connectDomains: ["https://a.example"] } },
    },
    failing: { tool: { result: { content: text("No such city"), isError: true } } },
    refused: { tool: { error: { code: -32603, message: "The server broke" } } },
    held: { tool: { gate: "never" } },
    asked: {},
    slow: { html: probeHtml({ handshake: "half" }) },
    lamp: { html: probeHtml({ tools: [tool("light"), tool("hang")] }) },
    fixed: { ui: { availableDisplayModes: ["inline", "pip"], preferredDisplayMode: "pip" } },
  });
  const policy = `[policy]\nallow = ["lab.*", "changing.*"]\nask = ["lab.asked"]\n`;
  const changing = mcpTable("changing", process.execPath, [join(import.meta.dirname, "apps/changing.js")]);
  stack = await Stack.start({
    shell: true,
    config: (model) => scriptedConfig(model) + server.table("lab") + changing + policy,
  });
  await serversReady(stack);
});
afterAll(() => Promise.all([stack?.stop(), server?.stop()]));
beforeEach(async () => void (page = await stack.openPage({ colorScheme: "light" })));
afterEach(() => stack.closePages());

const ajv = new Ajv2020({ strict: false, validateFormats: false });

/** The schema joins two closed objects for `containerDimensions`, which nothing can satisfy. So each axis goes alone. */
function expectValid(name: keyof typeof schema.$defs, value: unknown) {
  const eitherAxis = JSON.stringify(schema.$defs[name]).replaceAll('"allOf":[{"anyOf"', '"anyOf":[{"anyOf"');
  const validate = ajv.compile(JSON.parse(eitherAxis));
  for (const otherAxis of [/^(width|maxWidth)$/, /^(height|maxHeight)$/]) {
    const half = JSON.parse(JSON.stringify(value, (key, item) => (otherAxis.test(key) ? undefined : item)));
    expect(validate(half), JSON.stringify(validate.errors)).toBe(true);
  }
}

const SCHEMAS = {
  "ui/notifications/tool-input-partial": "McpUiToolInputPartialNotification",
  "ui/notifications/tool-input": "McpUiToolInputNotification",
  "ui/notifications/tool-result": "McpUiToolResultNotification",
  "ui/notifications/tool-cancelled": "McpUiToolCancelledNotification",
  "ui/notifications/host-context-changed": "McpUiHostContextChangedNotification",
} as const;

/** What the app was told of its call, once the call has ended. Every notification is checked against the schema. */
async function story(app: AppHandle): Promise<[string, Json][]> {
  const told = async () => (await app.heard()).filter(({ method }) => method in SCHEMAS);
  await expect.poll(async () => (await told()).some(({ method }) => /result|cancelled/.test(method))).toBe(true);
  const all = await told();
  for (const { method, params } of all) expectValid(SCHEMAS[method as keyof typeof SCHEMAS], { method, params });
  return all.flatMap(({ method, params }) => (method.includes("/tool-") ? [[method.split("/tool-")[1], params]] : []));
}

const withoutPartials = (told: [string, Json][]) => told.filter(([kind]) => kind !== "input-partial");

describe("from the host", () => {
  test("the handshake fits the SDK's schema, with all 76 variables and what was granted", async () => {
    const app = await showApp(stack, page, "lab_whole", { city: "Lisbon" });
    const [{ result }] = await app.heard();
    expectValid("McpUiInitializeResult", result);
    expect(() => expectValid("McpUiInitializeResult", { ...result, hostContext: { theme: "blue" } })).toThrow();
    const { styles, toolInfo, ...context } = result.hostContext;
    expect(Object.values(styles.variables).filter(Boolean)).toHaveLength(76);
    expect(styles.css.fonts).toContain("@font-face");
    expect(toolInfo.tool.name).toBe("whole");
    expect(context).toMatchObject({ theme: "light", displayMode: "inline", viewState: null, platform: "web" });
    expect(context.containerDimensions).toEqual({
      width: await app.run((window) => window.innerWidth),
      maxHeight: 2000,
    });
    expect(result.hostCapabilities.sandbox).toMatchObject({
      permissions: { camera: {} },
      csp: { connectDomains: ["https://a.example"] },
    });
    expect(withoutPartials(await story(app))).toEqual([
      ["input", { arguments: { city: "Lisbon" } }],
      ["result", { ...RESULT, isError: false }],
    ]);
    expect(await stack.model.lastToolResult()).not.toMatch(/celsius|roof/);
  });

  test("nothing is sent before the app says that it is initialized", async () => {
    const app = await showApp(stack, page, "lab_slow");
    await expect.poll(() => app.heard()).not.toEqual([]);
    const early = await app.run(async ({ probe }) => {
      await probe.ask("ping");
      const methods = probe.heard.flatMap(({ method }: Json) => method ?? []);
      probe.finishHandshake();
      return methods;
    });
    expect(early).toEqual([]);
    expect((await story(app)).map(([kind]) => kind)).toEqual(["input", "result"]);
  });

  test("arguments stream with open JSON closed off, then come once in full, however large", async () => {
    const long = "é".repeat(20_000);
    const chunks = [`{"rows":[1,2,{"note":"ha`, { gate: "one" }, `lf"}],"lo`, { gate: "two" }, `ng":"${long}"}`];
    await stack.model.reply([{ call: { name: "lab_probe", chunks } }], [{ text: "Done" }]);
    await send(page, "Stream");
    const app = appAt(page, 0);
    const latest = async () => (await app.heard("ui/notifications/tool-input-partial")).at(-1)?.arguments;
    await expect.poll(latest).toEqual({ rows: [1, 2, { note: "ha" }] });
    await stack.model.release("one");
    await expect.poll(latest).toEqual({ rows: [1, 2, { note: "half" }] });
    await stack.model.release("two");
    const whole = { rows: [1, 2, { note: "half" }], long };
    const told = await story(app);
    expect(told.slice(-2)).toMatchObject([
      ["input", { arguments: whole }],
      ["result", { structuredContent: whole }],
    ]);
    expect(withoutPartials(told)).toHaveLength(2);
  });

  test("a tool's own error is a result; a call with no result is cancelled", async () => {
    expect((await story(await showApp(stack, page, "lab_failing"))).at(-1)).toEqual([
      "result",
      { content: text("No such city"), isError: true },
    ]);

    await stack.model.reply([{ call: { name: "lab_probe", chunks: [`{"a":"b`, { gate: "never" }, `"}`] } }]);
    await send(page, "Write");
    await expect.poll(() => appAt(page, 1).heard("ui/notifications/tool-input-partial")).not.toEqual([]);
    await page.getByRole("button", { name: "Stop" }).click();
    expect(withoutPartials(await story(appAt(page, 1)))).toEqual([["cancelled", { reason: expect.any(String) }]]);

    await stack.model.reply([{ call: { name: "lab_held", arguments: {} } }]);
    await send(page, "Hold");
    await expect.poll(() => appAt(page, 2).heard("ui/notifications/tool-input")).toHaveLength(1);
    await page.getByRole("button", { name: "Stop" }).click();
    expect((await story(appAt(page, 2))).map(([kind]) => kind)).toEqual(["input", "cancelled"]);
  });

  test("an app whose call needs approval starts only once it is given", async () => {
    const approval = page.getByRole("region", { name: "Approval" });
    for (const [a, answer] of [/^Deny/, /^Allow/].entries()) {
      await stack.model.reply([{ call: { name: "lab_asked", arguments: { a } } }], [{ text: `Understood ${a}` }]);
      await send(page, "Ask");
      await approval.waitFor();
      expect(await page.locator(".view-card").count()).toBe(0);
      await approval.getByRole("button", { name: answer }).first().click();
      await page.getByText(`Understood ${a}`).waitFor();
    }
    expect(withoutPartials(await story(appAt(page, 0)))).toMatchObject([
      ["input", { arguments: { a: 1 } }],
      ["result", { structuredContent: { a: 1 } }],
    ]);
  });

  test("a server's JSON-RPC error ends the app's wait", async () => {
    expect(JSON.stringify((await story(await showApp(stack, page, "lab_refused"))).at(-1))).toContain(
      "The server broke",
    );
  });

  test("a change of theme sends the new variables, and nothing that has not changed", async () => {
    const app = await showApp(stack, page, "lab_probe");
    await story(app);
    await page.emulateMedia({ colorScheme: "dark" });
    const changes = () => app.heard("ui/notifications/host-context-changed");
    await expect.poll(async () => (await changes()).some(({ theme }) => theme)).toBe(true);
    const { styles, ...rest } = (await changes()).find(({ theme }) => theme);
    expect(rest).toEqual({ theme: "dark" });
    expect(styles.variables["--color-background-primary"]).toBe("#1b1a19");
    await story(app);
  });

  test("a change of the server's tools is passed on", async () => {
    const app = await showApp(stack, page, "lab_probe");
    await app.ask("tools/call", { name: "add_tool", arguments: { name: "late" } });
    await expect.poll(() => app.heard("notifications/tools/list_changed")).not.toEqual([]);
    expect((await app.ask("tools/list")).result.tools).toContainEqual(expect.objectContaining({ name: "late" }));
  });

  test("a change of its resources or prompts is passed on, and to no other server's app", async () => {
    const other = await showApp(stack, page, "lab_probe");
    const app = await showApp(stack, page, "changing_show");
    await Promise.all([story(other), story(app)]);
    for (const what of ["resources", "prompts"]) {
      await app.ask("tools/call", { name: "change", arguments: { what } });
      await expect.poll(() => app.heard(`notifications/${what}/list_changed`)).not.toEqual([]);
      await other.ask("ping");
      expect(await other.heard(`notifications/${what}/list_changed`)).toEqual([]);
    }
  });

  test("the app's own tools are listed, followed, called, cancelled, and offered again after a restart", async () => {
    const app = await showApp(stack, page, "lab_lamp");
    expect(await callTool(stack, page, "find_tools", { query: "light" })).toContain("lab_app_light");
    const light = { name: "lab_app_light", arguments: { colour: "red" } };
    expect(await callTool(stack, page, "call_tool", light)).toContain("Lit red");

    await stack.model.reply([{ call: { name: "call_tool", arguments: { name: "lab_app_hang", arguments: {} } } }]);
    await send(page, "Hang");
    await expect.poll(() => app.heard("tools/call")).toHaveLength(2);
    await page.getByRole("button", { name: "Stop" }).click();
    const hung = (await app.heard()).findLast(({ method }) => method === "tools/call");
    await expect.poll(() => app.heard("notifications/cancelled")).toEqual([{ requestId: hung.id }]);

    await app.run(({ probe }, added) => probe.options.tools.push(added), tool("dim"));
    await app.tell("notifications/tools/list_changed");
    expect(await callTool(stack, page, "find_tools", { query: "dim" })).toContain("lab_app_dim");

    const reconnected = page.waitForEvent("websocket");
    await stack.server.restart();
    await reconnected;
    await serversReady(stack);
    // It is answered only once the socket is back.
    await app.ask("tools/list");
    expect(await callTool(stack, page, "call_tool", light)).toContain("Lit red");
  });
});

describe("from the app", () => {
  let app: AppHandle;
  beforeEach(async () => void (app = await showApp(stack, page, "lab_probe")));

  test("ping, tools, resources and prompts are answered, and sampling is not offered", async () => {
    const result = async (method: string, params?: object) => (await app.ask(method, params)).result;
    expect(await result("ping")).toEqual({});
    expect(await result("tools/call", { name: "weather" })).toMatchObject(RESULT);
    expect(await result("resources/read", { uri: "test://note" })).toMatchObject({ contents: [{ text: "A note" }] });
    expect(JSON.stringify(await result("resources/list"))).toContain("test://pixel");
    expect(JSON.stringify(await result("resources/templates/list"))).toContain("test://notes/{id}");
    expect(JSON.stringify(await result("prompts/list"))).toContain("greet");
    expect((await app.ask("sampling/createMessage", {})).error.code).toBe(-32601);
    await app.ask("tools/call", { name: "whole" });
    await callTool(stack, page, "get_app_context");
    expect(await page.locator(".view-card").count()).toBe(1);
  });

  test("a call reports its progress, and can be cancelled", async () => {
    const params = { name: "progress", arguments: { gate: "never" }, _meta: { progressToken: "p" } };
    await app.run(({ probe }, params) => void probe.ask("tools/call", params, "slow"), params);
    await expect
      .poll(async () => (await app.heard("notifications/progress")).at(-1))
      .toMatchObject({ progressToken: "p", progress: 2, total: 3 });
    await app.tell("notifications/cancelled", { requestId: "slow" });
    await expect.poll(() => server.events).toContainEqual({ event: "cancelled", tool: "progress" });
    await app.ask("ping");
    expect((await app.heard()).filter(({ id }) => id === "slow")).toEqual([]);
  });

  test("what JSON or the socket cannot carry gets an error, and costs nothing else", async () => {
    const errors = await app.run(async ({ probe }) => {
      const loop: Json = {};
      loop.loop = loop;
      const deep = JSON.parse("[".repeat(200) + "]".repeat(200));
      const asked = [loop, deep, "x".repeat(9 << 20)].map((text) =>
        probe.ask("tools/call", { name: "echo", arguments: { text } }),
      );
      return (await Promise.all(asked)).map(({ error }) => error.message);
    });
    expect(errors.join("\n")).toMatch(/not JSON.*\n.*json_depth.*\n.*body_bytes/);
    const half = await app.run(({ probe }) =>
      probe.ask("tools/call", { name: "echo", arguments: { text: "a\ud83d" } }),
    );
    expect(half.result.content).toEqual(text("a\ufffd"));
  });

  test("a message is a draft, until the person lets the app send", async ({ onTestFinished }) => {
    onTestFinished(() => stack.server.api("PATCH", "/api/settings", { sendingSources: [] }));
    await app.frame.getByRole("button").click();
    const drafted = await app.ask("ui/message", { role: "user", content: text("Book it") });
    expect(drafted.result).toEqual({});
    expect(await composer(page).inputValue()).toBe("Book it");

    await app.button("Always let it send").click();
    await app.button("Always let it send").waitFor({ state: "detached" });
    await stack.model.reply([{ when: "Pay now" }, { text: "Paid." }]);
    expect((await app.ask("ui/message", { role: "user", content: text("Pay now")[0] })).result).toEqual({});
    await page.getByText("Paid.").waitFor();
  });

  test("the newest model context reaches the model, beside the screen and its errors", async () => {
    await app.run(({ probe, setTimeout }) => {
      for (const n of [1, 2, 3]) probe.ask("ui/update-model-context", { structuredContent: { picked: `row ${n}` } });
      return new Promise((done) => setTimeout(() => (setTimeout(done), (undefined as Json).broken)));
    });
    await app.frame.getByLabel("Note").fill("Window seat");
    const seen = await callTool(stack, page, "get_app_context");
    expect(seen).toMatch(/Window seat[^]*reading 'broken'[^]*row 3/);
    expect(seen).not.toMatch(/row [12]/);
  });

  test("view state is stored before the answer, within its limit, and can be cleared", async () => {
    const stateAfterReload = async () => {
      await page.reload();
      await story(app);
      return (await app.heard())[0].result.hostContext.viewState;
    };
    await app.run(({ probe }) =>
      Promise.all([1, 2, 3].map((tab) => probe.ask("ui/set-view-state", { state: { tab } }))),
    );
    const { maxBytes } = (await app.heard())[0].result.hostCapabilities.viewState;
    expect((await app.ask("ui/set-view-state", { state: { big: "x".repeat(maxBytes) } })).error.code).toBe(-32602);
    expect(await stateAfterReload()).toEqual({ tab: 3 });
    await app.ask("ui/set-view-state", { state: null });
    expect(await stateAfterReload()).toBeNull();
  });

  test("a link is shown before it opens, and cannot be swapped", async () => {
    expect((await app.ask("ui/open-link", { url: "javascript:alert(1)" })).error.code).toBe(-32602);
    expect((await app.ask("ui/open-link", { url: "https://a.example/x" })).result).toEqual({});
    expect((await app.ask("ui/open-link", { url: "https://b.example/" })).result).toEqual({ isError: true });
    expect(await app.card.getByRole("link", { name: "Open link" }).getAttribute("href")).toBe("https://a.example/x");
  });

  test("a download is confirmed, and gets a clean name", async () => {
    const file = { type: "resource", resource: { uri: "file:///..%2F.re\u202Eport:1.csv", text: "a,é" } };
    const declined = app.ask("ui/download-file", { contents: [file] });
    await app.button("Download").waitFor();
    expect((await app.ask("ui/download-file", { contents: [file] })).result).toEqual({ isError: true });
    await app.card.getByText("Download or dismiss this first").waitFor();
    await app.button("Dismiss").click();
    expect((await declined).result).toEqual({ isError: true });

    for (const [block, name, body] of [
      [file, "report_1.csv", "a,é"],
      [{ type: "resource_link", uri: "test://note", name: "note" }, "note", "A note"],
      [{ type: "resource", resource: { uri: "a.bin", blob: "aGk=" } }, "a.bin", "hi"],
    ] as const) {
      const [answer, download] = await Promise.all([
        app.ask("ui/download-file", { contents: [block] }),
        page.waitForEvent("download"),
        app.button("Download").click(),
      ]);
      expect([answer.result, download.suggestedFilename()]).toEqual([{}, name]);
      expect(await readFile(await download.path(), "utf8")).toBe(body);
    }
    expect((await app.ask("ui/download-file", { contents: [] })).error.code).toBe(-32602);
  });

  test("its height is obeyed, and its log and progress reach the inspector", async () => {
    for (const height of [500, 120]) {
      await app.tell("ui/notifications/size-changed", { width: 10, height });
      await expect.poll(app.height).toBe(height);
    }
    await app.tell("notifications/message", { level: "info", data: "<b>Warmed up</b>" });
    await app.tell("notifications/progress", { progressToken: 1, progress: 1 });
    await app.button("Inspect").click();
    await app.card.getByRole("button", { name: /From app notifications\/progress/ }).waitFor();
    await app.card.getByRole("button", { name: /From app notifications\/message/ }).click();
    await app.card.getByText("<b>Warmed up</b>").waitFor();
    await app.card.getByRole("button", { name: /To app ui\/initialize result/ }).waitFor();
  });

  test("display modes change on request, within those that its resource names", async () => {
    for (const mode of ["fullscreen", "pip", "inline"]) {
      await app.frame.getByRole("button").click();
      expect((await app.ask("ui/request-display-mode", { mode })).result).toEqual({ mode });
      await expect.poll(() => app.card.getAttribute("data-mode")).toBe(mode);
    }
    const changes = () => app.heard("ui/notifications/host-context-changed");
    await expect
      .poll(async () => (await changes()).flatMap((c) => c.displayMode ?? []))
      .toEqual(["fullscreen", "pip", "inline"]);
    expect(await changes()).toContainEqual(
      expect.objectContaining({ containerDimensions: { width: expect.any(Number), height: expect.any(Number) } }),
    );
    await story(app);

    const fixed = await showApp(stack, page, "lab_fixed");
    await fixed.frame.getByRole("button").click();
    expect((await fixed.ask("ui/request-display-mode", { mode: "fullscreen" })).result).toEqual({ mode: "pip" });
    expect(await fixed.button("Enlarge").count()).toBe(0);
  });

  test("a window too narrow for a pin does not offer pip", async () => {
    await story(app);
    await page.setViewportSize({ width: 1000, height: 900 });
    await expect
      .poll(() => app.heard("ui/notifications/host-context-changed"))
      .toContainEqual(expect.objectContaining({ availableDisplayModes: ["inline", "fullscreen"] }));
    await app.frame.getByRole("button").click();
    expect((await app.ask("ui/request-display-mode", { mode: "pip" })).result).toEqual({ mode: "inline" });
  });

  test("it can ask to be closed, saves its state as it is torn down, and opens again", async () => {
    const saveOnTeardown = (left: string) =>
      app.run(({ probe }, left) => {
        probe.answers["ui/resource-teardown"] = () =>
          probe.ask("ui/set-view-state", { state: { left } }).then(() => ({ result: {} }));
      }, left);
    const saved = async () => (await story(app), (await app.heard())[0].result.hostContext.viewState);

    await saveOnTeardown("by request");
    await app.tell("ui/notifications/request-teardown");
    await page.locator("iframe").waitFor({ state: "detached" });
    await app.button("Open again").click();
    expect(await saved()).toEqual({ left: "by request" });

    await saveOnTeardown("with its thread");
    await page.getByRole("link", { name: "Settings" }).click();
    await page.locator("iframe").waitFor({ state: "detached" });
    await page.goBack();
    expect(await saved()).toEqual({ left: "with its thread" });
  });
});
