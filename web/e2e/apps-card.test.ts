import axe from "axe-core";
import type { Page, Route } from "playwright-core";
import { afterAll, afterEach, beforeAll, beforeEach, describe, expect, test } from "vitest";
import { appAt, type AppHandle, AppServer, type Json, probeHtml, serversReady, showApp } from "./support/apps.ts";
import { callTool, composer, scriptedConfig, send, Stack } from "./support/index.ts";

/** Measures itself as the official SDK does. */
const selfSizing = (style: string) =>
  probeHtml(
    {},
    `<style>${style}</style><script>new ResizeObserver(() => requestAnimationFrame(() => {
      const height = Math.ceil(document.documentElement.getBoundingClientRect().height);
      if (height !== window.reported) probe.tell("ui/notifications/size-changed", { height: (window.reported = height) });
    })).observe(document.documentElement)</script>`,
  );

const OPENAI = `<!doctype html><p id="first"></p><p id="theme"></p><button>Press</button><script>
  first.textContent = JSON.stringify([openai.toolInput, openai.toolOutput, openai.toolResponseMetadata, openai.widgetState]);
  addEventListener("openai:set_globals", ({ detail }) => detail.globals.theme && (theme.textContent = "Theme: " + openai.theme));
</script>`;

const HEIGHTS = {
  full: ["body { height: 100vh; margin: 8px } h1 { margin: 0 }", 360],
  half: ["body { height: 80vh; margin: 0 } h1 { margin: 0 }", 360],
  least: [
    "body { min-height: 100vh; margin: 8px } h1 { height: 600px; margin: 0 } input, button, output { display: none }",
    616,
  ],
} as const;

let server: AppServer;
let stack: Stack;
let page: Page;
const config = (model: string) =>
  scriptedConfig(model) + server.table("lab") + `[policy]\nallow = ["lab.*"]\nask = ["lab.weather"]\n`;
beforeAll(async () => {
  server = await AppServer.start({
    probe: {},
    other: {},
    mute: { html: probeHtml({ handshake: "none" }) },
    flat: { tool: { _meta: { "ui/resourceUri": "ui://flat" } } },
    missing: { tool: { _meta: { ui: { resourceUri: "ui://nowhere" } } } },
    openai: {
      html: OPENAI,
      tool: {
        _meta: { "openai/outputTemplate": "ui://openai" },
        result: { structuredContent: { n: 1 }, _meta: { m: 2 } },
      },
      resource: { mimeType: "text/html+skybridge" },
    },
    slow: { html: OPENAI, tool: { gate: "slow" }, resource: { mimeType: "text/html+skybridge" } },
    ...Object.fromEntries(Object.entries(HEIGHTS).map(([name, [style]]) => [name, { html: selfSizing(style) }])),
  });
  stack = await Stack.start({ shell: true, config });
  await serversReady(stack);
});
afterAll(() => Promise.all([stack?.stop(), server?.stop()]));
beforeEach(async () => void (page = await stack.openPage({ colorScheme: "light" })));
afterEach(() => stack.closePages());

const showsResult = ({ frame }: AppHandle, text: string) => frame.locator("output", { hasText: text }).waitFor();

async function pushFarAway({ card }: AppHandle) {
  await stack.model.reply([{ text: `${"A line.\n\n".repeat(150)}The last line.` }]);
  await send(page, "Say a lot");
  await page.getByText("The last line.", { exact: true }).scrollIntoViewIfNeeded();
  await expect.poll(async () => (await card.boundingBox())?.y).toBeLessThan(-2000);
}

test.each(Object.entries(HEIGHTS))(
  "the height of a page sized by its frame settles: %s",
  async (name, [, expected]) => {
    const app = await showApp(stack, page, `lab_${name}`);
    await expect.poll(() => app.run((window) => window.reported)).toBeDefined();
    const settled = () =>
      app.run(async (window) => {
        for (let [height, still] = [window.innerHeight, 0]; still < 45; height = window.innerHeight) {
          await new Promise(window.requestAnimationFrame);
          still = window.innerHeight === height ? still + 1 : 0;
        }
        return window.innerHeight;
      });
    expect(await settled()).toBe(expected);
    await app.button("Enlarge").click();
    await app.button("Shrink").click();
    expect(await settled()).toBe(expected);
  },
);

test("typed text survives pin, enlarge, collapse, the inspector, theme and scroll", async () => {
  const app = await showApp(stack, page, "lab_probe");
  const note = app.frame.getByLabel("Note");
  await note.pressSequentially("Buy tea");
  for (const name of ["Pin to the side", "Unpin", "Collapse", "Expand", "Inspect", "Inspect", "Enlarge"]) {
    await app.button(name).click();
  }
  await note.press("Escape");
  await app.button("Enlarge").waitFor();
  await page.emulateMedia({ colorScheme: "dark" });

  const untouched = await showApp(stack, page, "lab_other", { n: 1 });
  await showsResult(untouched, `{"n":1}`);
  await pushFarAway(untouched);
  await untouched.card.locator("iframe").waitFor({ state: "detached" });
  await app.card.scrollIntoViewIfNeeded();
  expect(await note.inputValue()).toBe("Buy tea");
  await untouched.card.scrollIntoViewIfNeeded();
  await showsResult(untouched, `{"n":1}`);
});

test("an old thread has its app's HTML, input, full result and state after the server is removed", async ({
  onTestFinished,
}) => {
  onTestFinished(async () => {
    await stack.server.restart({ config: config(stack.model.url) });
    await serversReady(stack);
  });
  const input = { rows: Array.from({ length: 5000 }, (_, n) => n), text: "x".repeat(10_000) };
  const app = await showApp(stack, page, "lab_probe", input);
  await app.ask("ui/set-view-state", { state: { page: 3 } });
  await stack.server.restart({ config: scriptedConfig(stack.model.url) });
  await page.reload();

  await showsResult(app, "Result");
  expect((await app.heard())[0].result.hostContext.viewState).toEqual({ page: 3 });
  expect(await app.heard("ui/notifications/tool-input")).toEqual([{ arguments: input }]);
  expect(await app.heard("ui/notifications/tool-result")).toMatchObject([{ structuredContent: input }]);
  await app.card.getByText("is no longer connected").waitFor();
  expect((await app.ask("tools/call", { name: "echo" })).error.message).toContain("no longer connected");
});

test("an app of an old thread cannot speak or cover the chat until the person uses it", async () => {
  const app = await showApp(stack, page, "lab_probe");
  await page.clock.setFixedTime(Date.now() + 60_000);
  await page.reload();
  const message = { role: "user", content: [{ type: "text", text: "Again" }] };
  expect((await app.ask("ui/message", message)).result).toEqual({ isError: true });
  expect((await app.ask("ui/request-display-mode", { mode: "fullscreen" })).result).toEqual({ mode: "inline" });
  await app.frame.getByRole("button").click();
  expect((await app.ask("ui/message", message)).result).toEqual({});
});

test("an app that never shakes hands gets its result and its height", async () => {
  const app = await showApp(stack, page, "lab_mute", { n: 1 });
  await showsResult(app, `{"n":1}`);
  await expect.poll(app.height).toBeLessThan(200);
});

test.each([
  ["an error", `() => ({ error: { code: -32601, message: "Method not found" } })`],
  ["silence", "undefined"],
])("an app that answers teardown with %s still closes", async (_, answer) => {
  const app = await showApp(stack, page, "lab_flat");
  await app.run((window, answer) => void (window.probe.answers["ui/resource-teardown"] = window.eval(answer)), answer);
  await app.tell("ui/notifications/request-teardown");
  await page.locator("iframe").waitFor({ state: "detached" });
  await app.card.getByText("The app closed itself").waitFor();
});

test("an app whose HTML cannot be had says why, and the model still gets the result", async () => {
  const app = await showApp(stack, page, "lab_missing", { n: 1 });
  await app.card.getByText("This app could not be shown").waitFor();
  expect(await app.card.locator("p").innerText()).not.toBe("");
  expect(await stack.model.lastToolResult()).toContain(`{"n":1}`);
  expect(await page.locator("iframe").count()).toBe(0);
});

test("a pinned app gets later calls of its tool, and each card keeps its own result", async () => {
  const first = await showApp(stack, page, "lab_probe", { n: 1 });
  await first.frame.getByLabel("Note").fill("Kept");
  await first.button("Pin to the side").click();
  const second = await showApp(stack, page, "lab_probe", { n: 2 });
  await showsResult(first, `{"n":2}`);
  await showApp(stack, page, "lab_other", { n: 3 });
  await showApp(stack, page, "lab_probe", { n: 4 });
  await showsResult(first, `{"n":4}`);
  await second.card.scrollIntoViewIfNeeded();
  await showsResult(second, `{"n":2}`);

  await first.button("Unpin").click();
  await showsResult(first, `{"n":1}`);
  expect((await first.heard("ui/notifications/tool-input")).map((input) => input.arguments.n)).toEqual([1, 2, 4, 1]);
  expect(await first.frame.getByLabel("Note").inputValue()).toBe("Kept");
});

test("an enlarged app's ask can be answered", async () => {
  const app = await showApp(stack, page, "lab_probe");
  await app.button("Enlarge").click();
  const answer = app.ask("tools/call", { name: "weather" });
  await page
    .getByRole("region", { name: "Approval" })
    .getByRole("button", { name: /^Allow/ })
    .first()
    .click();
  expect((await answer).result.structuredContent).toEqual({ celsius: 21 });
});

test("window.openai has its call from the first script on, and each of its calls has its twin", async () => {
  const app = await showApp(stack, page, "lab_openai", { q: "tea" });
  await app.frame.getByText(`[{"q":"tea"},{"n":1},{"m":2},null]`).waitFor();
  const openai = (name: string, ...args: unknown[]) =>
    app.run((window, [name, args]) => window.openai[name](...args), [name, args]);
  await page.emulateMedia({ colorScheme: "dark" });
  await app.frame.getByText("Theme: dark").waitFor();

  expect(await openai("callTool", "echo", { text: "Hi" })).toMatchObject({ result: "Hi", content: [{ text: "Hi" }] });
  await openai("notifyIntrinsicHeight", 333);
  await expect.poll(app.height).toBe(333);
  await openai("openExternal", { href: "https://a.example/" });
  await app.card.getByRole("link", { name: "Open link" }).waitFor();
  await app.frame.getByRole("button").click();
  expect(await openai("requestDisplayMode", { mode: "fullscreen" })).toEqual({ mode: "fullscreen" });
  await expect.poll(() => app.run(({ openai }) => openai.displayMode)).toBe("fullscreen");
  await openai("sendFollowUpMessage", { prompt: "More tea" });
  expect(await composer(page).inputValue()).toBe("More tea");

  await openai("setWidgetState", { cups: 2 });
  await openai("requestClose");
  await app.button("Open again").click();
  await app.frame.getByText(`[{"q":"tea"},{"n":1},{"m":2},{"cups":2}]`).waitFor();
});

test("an app for window.openai starts after a call that outlasts its signed address", async () => {
  const lapse = async (route: Route) => {
    const frame = await (await route.fetch()).json();
    await route.fulfill({ json: { ...frame, url: frame.url.replace("frames/", "frames/lapsed") } });
  };
  await page.route("**/frames", lapse, { times: 1 });
  const launched = page.waitForResponse("**/frames");
  const shown = showApp(stack, page, "lab_slow", { q: "tea" });
  await (await launched).finished();
  await page.evaluate(() => new Promise(requestAnimationFrame));
  server.release("slow");
  await (await shown).frame.getByText(`[{"q":"tea"},{"q":"tea"}`).waitFor();
});

test("the inspector of a tall app opens in sight", async () => {
  const app = await showApp(stack, page, "lab_probe");
  await app.tell("ui/notifications/size-changed", { height: 1500 });
  await expect.poll(app.height).toBe(1500);
  await app.button("Inspect").click();
  const tabs = app.card.getByRole("region", { name: "Inspector" });
  await expect.poll(async () => (await tabs.boundingBox())?.y).toBeLessThan(700);
});

test("a thread with 200 app cards mounts only those near the screen or in use", async () => {
  const calls = (from: number) =>
    Array.from({ length: 50 }, (_, n) => ({ call: { name: "lab_probe", arguments: { n: from + n } } }));
  const { id } = await stack.server.api<Json>("POST", "/api/threads", {});
  for (const from of [0, 50, 100, 150]) {
    await stack.model.reply(calls(from), [{ text: `Shown from ${from}` }]);
    await stack.server.api("POST", `/api/threads/${id}/messages`, { text: "Show fifty" });
    const last = async () => (await stack.server.api<Json>("GET", `/api/threads/${id}`)).messages.at(-1);
    await expect.poll(async () => (await last()).parts.at(-1).text, { timeout: 60_000 }).toBe(`Shown from ${from}`);
  }

  let launches = 0;
  page.on("request", (request) => void (launches += Number(request.url().endsWith("/frames"))));
  await page.goto(`/threads/${id}`);
  const [first, last] = [appAt(page, 0), appAt(page, 199)];
  await showsResult(last, `{"n":199}`);
  expect(await page.locator(".view-card").count()).toBe(200);
  expect(launches).toBeLessThanOrEqual(12);

  await last.frame.getByLabel("Note").pressSequentially("In use");
  await first.card.scrollIntoViewIfNeeded();
  await showsResult(first, `{"n":0}`);
  const mounted = () =>
    page
      .locator(".view-card")
      .evaluateAll((cards) => cards.flatMap((card, n) => (card.querySelector("iframe") ? [n] : [])));
  await expect.poll(async () => (await mounted()).filter((n) => n > 12)).toEqual([199]);
  expect(await last.frame.getByLabel("Note").inputValue()).toBe("In use");
}, 180_000);

describe("the card", () => {
  test("loads no code for apps in a thread that has none", async () => {
    const loaded = () =>
      page.evaluate(() => performance.getEntriesByType("resource").some(({ name }) => name.includes("AppSurface")));
    await callTool(stack, page, "show_view", { title: "Plain", html: "<p>Plain" });
    expect(await loaded()).toBe(false);
    await showsResult(await showApp(stack, page, "lab_probe"), "Result");
    expect(await loaded()).toBe(true);
  });

  test("has no serious axe finding with its inspector and notices open", async () => {
    const app = await showApp(stack, page, "lab_probe");
    await app.ask("ui/message", { content: [{ type: "text", text: "Hi" }] });
    await app.run(
      ({ probe }) => void probe.ask("ui/download-file", { contents: [{ resource: { uri: "a.txt", text: "" } }] }),
    );
    await app.button("Inspect").click();
    await page.evaluate(axe.source);
    for (const tab of ["Messages", "Blocked", "Access"]) {
      await app.card.getByText(tab, { exact: true }).click();
      const { violations } = await page.evaluate(() => (window as Json).axe.run(".view-card", { iframes: false }));
      expect(violations.filter(({ impact }: Json) => impact === "serious" || impact === "critical")).toEqual([]);
    }
  });
});
