import { once } from "node:events";
import { type AddressInfo, connect, createServer, type Socket } from "node:net";
import { gzipSync } from "node:zlib";
import type { Page, WebSocketRoute } from "playwright-core";
import { afterAll, afterEach, beforeAll, expect, it, onTestFinished } from "vitest";
import { composer, scriptedConfig, send, showView, Stack, threadId } from "./support/index.ts";

let stack: Stack;
beforeAll(async () => void (stack = await Stack.start({ shell: true })));
afterEach(() => stack.closePages());
afterAll(() => stack.stop());

const texts = (page: Page) => page.locator(".user-text, .part-text").allInnerTexts();

async function startAnswer(page: Page, gate: string) {
  await stack.model.reply([
    { text: "one " },
    { text: "two" },
    { gate },
    { text: " three" },
    { gate: `${gate}-end` },
    { text: " four" },
  ]);
  await send(page, "Count");
  await page.getByText("one two").waitFor();
}

async function finishAnswer(page: Page, gate: string) {
  await page.getByText("one two three").waitFor();
  expect(await page.getByRole("button", { name: "Stop" }).isVisible()).toBe(true);
  await stack.model.release(`${gate}-end`);
  await page.getByRole("button", { name: "Copy answer" }).waitFor();
  expect(await texts(page)).toEqual(["Count", "one two three four"]);
}

it("loads under 200 kB of gzipped JavaScript for the first page, with no error", async () => {
  const page = await stack.openPage({ signIn: false, path: "/healthz" });
  const scripts: Promise<Buffer>[] = [];
  const errors: string[] = [];
  page.on("response", (response) => response.url().endsWith(".js") && scripts.push(response.body()));
  page.on(
    "console",
    (message) =>
      message.type() === "error" && message.location().url.includes("/assets/") && errors.push(message.text()),
  );
  page.on("pageerror", (error) => errors.push(error.message));
  await page.goto(`/login?token=${stack.server.token}`);
  await composer(page).waitFor();
  const bytes = (await Promise.all(scripts)).reduce((sum, body) => sum + gzipSync(body).length, 0);
  expect(bytes).toBeGreaterThan(0);
  expect(bytes).toBeLessThan(200_000);
  expect(errors).toEqual([]);
});

it("shows the whole answer after a reload in the middle of it", async () => {
  const page = await stack.openPage();
  await startAnswer(page, "reload");
  await Promise.all([page.reload(), stack.model.release("reload")]);
  await finishAnswer(page, "reload");
});

it("resumes after its socket is closed with code 1000, which ends no turn", async () => {
  const page = await stack.openPage();
  const sockets: WebSocketRoute[] = [];
  await page.routeWebSocket(/api\/socket/, (socket) => void (sockets.push(socket), socket.connectToServer()));
  await page.reload();
  await startAnswer(page, "close");
  await sockets[0].close({ code: 1000 });
  await stack.model.release("close");
  await finishAnswer(page, "close");
  expect(sockets.length).toBeGreaterThan(1);
});

it("keeps the text and the draft through a crash of the server", async () => {
  const page = await stack.openPage();
  await startAnswer(page, "crash");
  await stack.server.kill();
  await page.getByText("Reconnecting").waitFor();
  await send(page, "Are you there?");
  await page.getByText("Not sent.").waitFor();
  await page.keyboard.press("Control+k");
  await page.getByText("That could not be opened.").waitFor();
  expect(await composer(page).inputValue()).toBe("Are you there?");

  await stack.server.restart();
  await page.getByText("This turn was interrupted.").waitFor();
  await composer(page).press("Enter");
  await expect.poll(() => texts(page)).toEqual(["Count", "one two", "Are you there?", "OK"]);
});

it("sends a message once when it is retried after its answer was lost", async () => {
  const page = await stack.openPage();
  let connected = false;
  await page.routeWebSocket(/api\/socket/, (socket) => void (connected ? socket.connectToServer() : socket.close()));
  await page.reload();
  await page.route(/messages$/, (route) => route.fetch().then(() => route.abort()), { times: 1 });
  await send(page, "Only once");
  await page.getByText("Not sent.").waitFor();
  await Promise.all([page.waitForResponse(/messages$/), composer(page).press("Enter")]);
  connected = true;
  await expect.poll(() => texts(page)).toEqual(["Only once", "OK"]);
  const thread = await stack.server.api("GET", `/api/threads/${await threadId(page)}`);
  expect(thread).toMatchObject({ queued: [], messages: { length: 2 } });
});

it("signs in with a pasted link, keeps the page that was asked for, and signs out", async () => {
  const page = await stack.openPage({ signIn: false, path: "/settings" });
  await page.getByLabel("Token").fill("mistyped");
  await page.keyboard.press("Enter");
  await page.getByText("That token is not right").waitFor();
  await page.getByLabel("Token").fill(`${stack.server.url}/login?token=${stack.server.token}`);
  await page.keyboard.press("Enter");
  await page.getByRole("button", { name: "Sign out" }).click();
  await page.getByRole("heading", { name: "Sign in to Sidelight" }).waitFor();
  expect((await page.request.get("/api/session")).status()).toBe(401);
});

/** Serves the server under /chat/ only, as a reverse proxy would: with the prefix kept, or taken off. */
async function startProxy(stripPrefix: boolean) {
  const strays: string[] = [];
  const sockets = new Set<Socket>();
  const proxy = createServer((browser) => {
    const server = connect(Number(new URL(stack.server.url).port), "127.0.0.1");
    for (const socket of [browser, server])
      sockets.add(socket.on("error", () => (browser.destroy(), server.destroy())));
    server.pipe(browser);
    browser.on("end", () => server.end());
    browser.on("data", (chunk) => {
      const text = chunk.toString("latin1");
      const path = /^[A-Z]+ (\S+) HTTP\/1\.1\r\n/.exec(text)?.[1];
      if (path && !path.startsWith("/chat/")) strays.push(path);
      server.write(path && stripPrefix ? text.replace(" /chat/", " /") : text, "latin1");
    });
  });
  await once(proxy.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => {
    for (const socket of sockets) socket.destroy();
    proxy.close();
  });
  return { url: `http://127.0.0.1:${(proxy.address() as AddressInfo).port}/chat/`, strays };
}

it.each([
  ["keeps", false],
  ["strips", true],
])("works under /chat/ behind a proxy that %s the prefix", async (_, stripPrefix) => {
  const proxy = await startProxy(stripPrefix);
  await stack.server.restart({ config: scriptedConfig(stack.model.url, `public_url = "${proxy.url}"`) });
  onTestFinished(() => stack.server.restart({ config: scriptedConfig(stack.model.url) }));

  const page = await stack.openPage({ signIn: false, path: `${proxy.url}login?token=${stack.server.token}` });
  const view = await showView(stack, page, { title: "Proxied", html: "<p>Behind a proxy</p>" });
  expect(page.url()).toBe(`${proxy.url}threads/${await threadId(page)}`);
  await page.reload();
  await view.frame.getByText("Behind a proxy").waitFor();
  await page.getByRole("link", { name: "Settings" }).click();
  await page.getByRole("switch", { name: "Show views" }).waitFor();
  expect(proxy.strays).toEqual([]);
});

it("stops saying that the server cannot be reached once it is back", async () => {
  const page = await stack.openPage();
  await composer(page).waitFor();
  await stack.server.kill();
  await send(page, "Anyone there?");
  await page.getByText("Not sent.").waitFor();
  await stack.server.restart();
  await page.getByText("Not sent.").waitFor({ state: "detached" });
  expect(await composer(page).inputValue()).toBe("Anyone there?");
});
