import type { Page } from "playwright-core";
import { afterAll, afterEach, beforeAll, beforeEach, describe, expect, test } from "vitest";
import { callTool, type Listener, opaqueConfig, scriptedConfig, send, showView, Stack } from "./support/index.ts";
import { startListener, viewNamed } from "./support/index.ts";

/** Each way out as a script that ends when its attempt has, aimed at a listener that the test started. */
function waysOut({ url, port, udpPort }: Listener): Record<string, string> {
  const add = (tag: string, fields: string) =>
    `await new Promise((done) => document.body.append(Object.assign(document.createElement("${tag}"), { ${fields}, onload: done, onerror: done })))`;
  return {
    fetch: `await fetch("${url}/fetch", { mode: "no-cors" })`,
    image: add("img", `src: "${url}/image"`),
    script: add("script", `src: "${url}/script"`),
    socket: `await new Promise((done) => (new WebSocket("ws://127.0.0.1:${port}/socket").onerror = done))`,
    beacon: `navigator.sendBeacon("${url}/beacon")`,
    frame: add("iframe", `src: "${url}/frame"`),
    webrtc: `const peer = new RTCPeerConnection({ iceServers: [{ urls: "stun:127.0.0.1:${udpPort}" }] });
      peer.createDataChannel("d");
      await peer.setLocalDescription()`,
    form: `const form = Object.assign(document.createElement("form"), { action: "${url}/form", method: "post" });
      document.body.appendChild(form).submit()`,
    navigation: `location.href = "${url}/navigation"`,
  };
}

/** A page whose button tries a way out and says so. It disarms the injected script, so only the browser can stop it. */
function attemptPage(name: string, script: string): string {
  return `<button>Try</button><script>document.querySelector("button").onclick = async () => {
    Event.prototype.preventDefault = () => {};
    try { ${script} } catch {}
    console.log("tried ${name}");
  }</script>`;
}

describe.each([
  ["an origin of its own", scriptedConfig, /^http:\/\/[\w.-]+\.localhost:\d+$/],
  ["an opaque origin", opaqueConfig, /^null$/],
])("a view with %s", (_, config, expectedOrigin) => {
  let stack: Stack;
  let page: Page;
  beforeAll(async () => void (stack = await Stack.start({ config })));
  afterAll(() => stack?.stop());
  beforeEach(async () => void (page = await stack.openPage()));
  afterEach(() => stack.closePages());

  test("cannot read the host's page, cookies, storage or API", async () => {
    await page.evaluate(() => {
      document.cookie = "plain=host-secret";
      localStorage.setItem("kept", "host-secret");
    });
    const html = `<pre id="out"></pre><script>(async () => {
      const attempt = async (read) => { try { return String(await read()) } catch (error) { return error.name } };
      out.textContent = JSON.stringify({
        origin,
        page: await attempt(() => parent.document.title),
        address: await attempt(() => top.location.href),
        cookie: await attempt(() => document.cookie),
        storage: await attempt(() => localStorage.getItem("kept")),
        api: await attempt(() => fetch("${stack.server.url}/api/threads", { credentials: "include" })),
      });
    })()</script>`;
    const { frame } = await showView(stack, page, { title: "Reader", html });
    expect(JSON.parse(await frame.getByText("origin").innerText())).toEqual({
      origin: expect.stringMatching(expectedOrigin),
      page: "SecurityError",
      address: "SecurityError",
      cookie: expect.stringMatching(/^(|SecurityError)$/),
      storage: "null",
      api: "TypeError",
    });
  });

  test("cannot reach a listener on loopback, which the same scripts reach from an ordinary page", async ({
    onTestFinished,
  }) => {
    const [target, control] = await Promise.all([startListener(), startListener()]);
    onTestFinished(async () => void (await Promise.all([target.stop(), control.stop()])));

    for (const [name, script] of Object.entries(waysOut(target))) {
      const { frame } = await showView(stack, page, { title: name, html: attemptPage(name, script) });
      const tried = page.waitForEvent("console", (message) => message.text() === `tried ${name}`);
      await frame.getByRole("button").dispatchEvent("click");
      await tried;
    }
    await viewNamed(page, "navigation").card.getByText("go to another address").waitFor();

    const ordinary = await page.context().newPage();
    for (const [name, script] of Object.entries(waysOut(control))) {
      await ordinary.goto(control.url);
      await ordinary.setContent(attemptPage(name, script));
      await ordinary.getByRole("button").click();
      await expect.poll(() => control.contacts).toContain(name === "webrtc" ? "datagram" : `/${name}`);
    }
    expect(target.contacts).toEqual([]);
  }, 180_000);

  test("loads nothing remote while it is a preview", async ({ onTestFinished }) => {
    const target = await startListener();
    onTestFinished(target.stop);
    const html = `<link rel=preconnect href=${target.url}><img src=${target.url}/image><iframe src=${target.url}/frame></iframe><p>Drawn</p>`;
    const chunks = [`{"title":"Early","html":"${html}`, { gate: "preview" }, `"}`];
    await stack.model.reply([{ call: { name: "show_view", chunks } }], [{ text: "Shown." }]);
    await send(page, "Begin");
    await viewNamed(page, "Early").preview.getByText("Drawn").waitFor();
    await stack.model.release("preview");
    await page.getByText("Shown.").first().waitFor();
    expect(target.contacts).toEqual([]);
  });

  test("is heard only from its own window", async () => {
    const view = await showView(stack, page, { title: "Honest", html: "<p>Honest page</p>" });
    const other = await showView(stack, page, { title: "Other", html: "<p>Other page</p>" });
    const { nonce } = JSON.parse((await view.iframe.getAttribute("name")) ?? "");
    const report = (data: string, sidelightNonce = nonce) => ({
      jsonrpc: "2.0",
      method: "notifications/message",
      params: { level: "error", data },
      sidelightNonce,
    });
    const postFrom = ({ frame }: typeof view, message: object) =>
      frame.locator("html").evaluate((_, message) => parent.postMessage(message, "*"), message);

    await page.evaluate((message) => postMessage(message, "*"), report("from the host"));
    await postFrom(other, report("from another view"));
    if (config === opaqueConfig) await postFrom(view, report("with the wrong nonce", "wrong"));
    await postFrom(view, report("from itself"));

    await view.button("This view reported an error").click();
    await callTool(stack, page, "get_app_context");
    expect(await view.card.getByRole("listitem").allTextContents()).toEqual(["from itself"]);
  });

  test("gets an error for an unknown request, and is held to the limit on messages", async () => {
    const view = await showView(stack, page, { title: "Noisy", html: "<p>Noisy page</p>" });
    const { nonce } = JSON.parse((await view.iframe.getAttribute("name")) ?? "");
    const answer = await view.frame.locator("html").evaluate((_, sidelightNonce) => {
      const answered = new Promise((done) => addEventListener("message", ({ data }) => data.id === "x" && done(data)));
      parent.postMessage({ jsonrpc: "2.0", id: "x", method: "tools/call", sidelightNonce }, "*");
      for (let id = 1000; id < 4000; id++)
        parent.postMessage({ jsonrpc: "2.0", id, method: "ping", sidelightNonce }, "*");
      return answered;
    }, nonce);
    expect(answer).toMatchObject({ error: { code: -32601 } });
    await view.button("This view reported an error").click();
    await view.card.getByText("over 200 messages in a second").waitFor();
  });
});
