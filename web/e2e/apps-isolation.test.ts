import type { Page } from "playwright-core";
import { afterAll, afterEach, beforeAll, beforeEach, describe, expect, test } from "vitest";
import { AppServer, type Json, serversReady, showApp } from "./support/apps.ts";
import { callTool, type Listener, opaqueConfig, scriptedConfig, Stack, startListener } from "./support/index.ts";

/** Tries each kind of request on one of the test's listeners, and ends when they all have. */
function reachFor({ document, fetch, WebSocket }: Json, { url, label }: Json) {
  const add = (tag: string) =>
    new Promise((done) =>
      document.body.append(
        Object.assign(document.createElement(tag), { src: `${url}/${label}/${tag}`, onload: done, onerror: done }),
      ),
    );
  return Promise.allSettled([
    fetch(`${url}/${label}/fetch`, { mode: "no-cors" }),
    new Promise((done) => (new WebSocket(`${url.replace("http", "ws")}/${label}/socket`).onerror = done)),
    ...["img", "script", "iframe"].map(add),
  ]).then(() => {});
}

describe.each([
  ["an origin of its own", scriptedConfig],
  ["an opaque origin", opaqueConfig],
])("an app with %s", (_, base) => {
  let declared: Listener;
  let undeclared: Listener;
  let server: AppServer;
  let other: AppServer;
  let stack: Stack;
  let page: Page;
  beforeAll(async () => {
    [declared, undeclared] = await Promise.all([startListener(), startListener()]);
    const sources = [declared.url];
    server = await AppServer.start(
      {
        plain: {},
        connects: { ui: { csp: { connectDomains: [declared.url, declared.url.replace("http", "ws")] } } },
        loads: { ui: { csp: { resourceDomains: sources } } },
        frames: { ui: { csp: { frameDomains: sources }, permissions: { geolocation: {}, usb: {} } } },
      },
      [{ name: "hidden", _meta: { ui: { visibility: ["model"] } } }],
    );
    other = await AppServer.start({ plain: {} }, [{ name: "theirs" }]);
    const tables = `${server.table("lab")}${other.table("other")}[policy]\nallow = ["*"]\n`;
    stack = await Stack.start({ config: (model) => base(model) + tables });
    await serversReady(stack);
  });
  afterAll(() => Promise.all([stack, server, other, declared, undeclared].map((each) => each?.stop())));
  beforeEach(async () => void (page = await stack.openPage()));
  afterEach(() => stack.closePages());

  test("reaches what its server declares, for the declared purpose, and nothing else", async () => {
    for (const label of ["plain", "connects", "loads", "frames"]) {
      const app = await showApp(stack, page, `lab_${label}`);
      for (const { url } of [undeclared, declared]) await app.run(reachFor, { url, label });
    }
    const paths = ["/connects/fetch", "/connects/socket", "/frames/iframe", "/loads/img", "/loads/script"];
    expect([...new Set(declared.contacts.filter((contact) => contact !== "connection"))].sort()).toEqual(paths);
    expect(undeclared.contacts).toEqual([]);
  });

  test("has its blocked requests named in the inspector and to the model", async () => {
    const app = await showApp(stack, page, "lab_plain");
    await app.run(({ fetch }, url) => fetch(`${url}/tiles`).catch(() => {}), undeclared.url);
    await app.button("Open the inspector").click();
    const inspector = app.card.getByRole("region", { name: "Inspector" });
    await inspector.getByText(/^Blocked \(1\)/).click();
    expect(await inspector.getByRole("listitem").innerText()).toMatch(/\/tiles[^]*connectDomains/);
    expect(await callTool(stack, page, "get_app_context")).toContain(`Blocked ${undeclared.url}/tiles`);
  });

  test("has only the permissions that its server declares", async () => {
    const allowed = ({ document }: Json) =>
      ["camera", "microphone", "geolocation", "clipboard-write", "usb"].filter((name) =>
        document.featurePolicy.allowsFeature(name),
      );
    expect(await (await showApp(stack, page, "lab_plain")).run(allowed)).toEqual([]);
    expect(await (await showApp(stack, page, "lab_frames")).run(allowed)).toEqual(["geolocation"]);
  });

  test("cannot call a tool hidden from apps, or another server's", async () => {
    const app = await showApp(stack, page, "lab_plain");
    for (const name of ["hidden", "theirs", "other.theirs", "other_theirs", "show_view"]) {
      const { error, result } = await app.ask("tools/call", { name });
      expect(error !== undefined || result.isError, name).toBe(true);
    }
    const called = [...server.events, ...other.events].flatMap(({ message }) =>
      message?.method === "tools/call" ? [message.params.name] : [],
    );
    expect(called).toContain("plain");
    expect(called.filter((name) => name === "hidden" || name === "theirs")).toEqual([]);
    expect(JSON.stringify(await app.ask("tools/list"))).not.toMatch(/"hidden"|"theirs"/);
  });

  test("shares storage with no other server's app, and cannot read the chat", async () => {
    const ours = await showApp(stack, page, "lab_plain");
    await ours.run(({ localStorage }) => localStorage.setItem("kept", "ours"));
    const theirs = await showApp(stack, page, "other_plain");
    expect(await theirs.run(({ localStorage }) => localStorage.getItem("kept"))).toBeNull();
    await expect(theirs.run(({ parent }) => parent.document.title)).rejects.toThrow(/Blocked a frame|SecurityError/);
  });

  test("is heard only from its own window, and is held to the limit on messages", async () => {
    const app = await showApp(stack, page, "lab_plain");
    const sibling = await showApp(stack, page, "lab_plain");
    await app.tell("ui/notifications/size-changed", { height: 200 });
    const grow = { jsonrpc: "2.0", method: "ui/notifications/size-changed", params: { height: 300 } };
    await page.evaluate((message) => postMessage(message, "*"), grow);
    await sibling.tell(grow.method, grow.params);
    await expect.poll(sibling.height).toBe(300);
    expect(await app.height()).toBe(200);

    await app.run(({ probe }) => {
      for (let n = 0; n < 3000; n++) probe.tell("notifications/message", { level: "info", data: n });
    });
    await app.button("This app reported an error").click();
    await app.card.getByText("over 200 messages in a second").waitFor();
  });
});
