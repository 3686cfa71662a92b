import type { Page } from "playwright-core";
import { afterAll, afterEach, beforeAll, beforeEach, describe, expect, test } from "vitest";
import {
  callTool,
  composer,
  send,
  showView,
  Stack,
  startListener,
  type ViewHandle,
  viewNamed,
} from "./support/index.ts";

let stack: Stack;
let page: Page;
beforeAll(async () => void (stack = await Stack.start({ shell: true })));
afterAll(() => stack?.stop());
beforeEach(async () => void (page = await stack.openPage({ colorScheme: "light" })));
afterEach(() => stack.closePages());

/** The frame's height once it has stayed the same for 45 animation frames. */
function settledHeight({ frame }: ViewHandle) {
  return frame.locator("html").evaluate(async () => {
    for (let [height, still] = [innerHeight, 0]; still < 45; height = innerHeight) {
      await new Promise(requestAnimationFrame);
      still = innerHeight === height ? still + 1 : 0;
    }
    return innerHeight;
  });
}

async function pushFarAway(view: ViewHandle) {
  await stack.model.reply([{ text: `${"A line.\n\n".repeat(150)}The last line.` }]);
  await send(page, "Say a lot");
  await page.getByText("The last line.", { exact: true }).scrollIntoViewIfNeeded();
  await expect.poll(async () => (await view.card.boundingBox())?.y).toBeLessThan(-2000);
}

describe("height", () => {
  test.each([
    ["100vh", `<div style="height:100vh">Full</div>`, 300],
    ["100vh with margins", `<!doctype html><body style="height:100vh;margin:8px">Full`, 300],
    ["100% with margins", `<!doctype html><style>html,body{height:100%}</style>Full`, 300],
    ["50vh", `<div style="height:50vh">Half</div>`, 300],
    ["three screens", `<div style="height:300vh">Long</div>`, 300],
    ["only a fixed canvas", `<canvas style="position:fixed;inset:0;width:100%;height:100%"></canvas>`, 300],
    [
      "a canvas sized by script",
      `<canvas id="c"></canvas><script>(onresize = () => (c.height = innerHeight))()</script>`,
      300,
    ],
    [
      "min-height 100vh around more",
      `<!doctype html><body style="min-height:100vh"><div style="height:600px">Tall</div>`,
      616,
    ],
    [
      "positioned overflow",
      `<!doctype html><p>Menu</p><div style="position:absolute;top:0;width:9px;height:500px"></div>`,
      500,
    ],
    [
      "a board centred in a clipped 100vh",
      `<!doctype html><body style="margin:0;height:100vh;display:flex;align-items:center;overflow:hidden"><canvas height="400"></canvas>`,
      448,
    ],
    ["more than the clamp", `<div style="height:9000px">Tall</div>`, 2000],
  ])("settles for a page of %s", async (title, html, expected) => {
    const view = await showView(stack, page, { title, html, height: 300 });
    await view.iframe.scrollIntoViewIfNeeded();
    expect(await settledHeight(view)).toBe(expected);

    await view.button("Enlarge").click();
    await view.button("Shrink").click();
    expect(await settledHeight(view)).toBe(expected);
  });

  test("follows content that grows and shrinks, also through a transition", async () => {
    const html = `<!doctype html><body style="margin:0"><div id="box" style="height:100px;transition:height .3s linear">
      <button onclick="box.style.height = box.style.height === '100px' ? '400px' : '100px'">Toggle</button></div>`;
    const view = await showView(stack, page, { title: "Drawer", html });
    for (const expected of [100, 400, 100]) {
      await expect.poll(view.height).toBe(expected);
      await view.frame.getByRole("button").click();
    }
  });
});

test("typed text survives pin, enlarge, collapse, source, theme and scroll", async () => {
  const view = await showView(stack, page, { title: "Note", html: `<textarea aria-label="Note"></textarea>` });
  const note = view.frame.getByLabel("Note");
  await note.pressSequentially("Buy tea");
  const inline = await view.card.boundingBox();

  await view.button("Pin to the side").click();
  const pinned = await view.card.boundingBox();
  expect(pinned).toMatchObject({ y: 0, height: 900 });
  await expect
    .poll(() => composer(page).evaluate((box) => box.getBoundingClientRect().right))
    .toBeLessThan(pinned?.x ?? 0);
  await view.button("Unpin").click();

  await view.button("Enlarge").click();
  expect((await view.card.boundingBox())?.width).toBeGreaterThan(1300);
  await page.keyboard.press("Escape");
  await view.button("Enlarge").click();
  await note.press("Escape");

  await view.button("Collapse").click();
  await view.button("Expand").click();
  await view.button("Source").click();
  expect(await view.card.getByLabel("Source of the view").textContent()).toBe(
    `<textarea aria-label="Note"></textarea>`,
  );
  await view.button("Source").click();

  await page.emulateMedia({ colorScheme: "dark" });
  await view.frame.locator("html[data-theme=dark]").waitFor();

  const untouched = await showView(stack, page, { title: "Untouched", html: "<p>Only read</p>" });
  const height = await untouched.height();
  await pushFarAway(untouched);
  await untouched.card.locator("iframe").waitFor({ state: "detached" });
  expect(await untouched.height()).toBe(height);

  await view.card.scrollIntoViewIfNeeded();
  expect(await note.inputValue()).toBe("Buy tea");
  expect((await view.card.boundingBox())?.height).toBe(inline?.height);
  await untouched.frame.getByText("Only read").waitFor();
});

test("a view far off screen is loaded for the model to read", async () => {
  const view = await showView(stack, page, { title: "Far", html: "<p>Far above</p>" });
  await pushFarAway(view);
  await view.card.locator("iframe").waitFor({ state: "detached" });
  expect(await callTool(stack, page, "get_app_context")).toContain("Far above");
});

test("a page written only for a light canvas stays light in the dark theme", async () => {
  await page.emulateMedia({ colorScheme: "dark" });
  const textColour = async (title: string, html: string) => {
    const { frame } = await showView(stack, page, { title, html });
    return frame.locator("p").evaluate((text) => getComputedStyle(text).color);
  };
  expect(await textColour("Plain", "<p>Text</p>")).toBe("rgb(238, 236, 232)");
  expect(await textColour("Whole", `<!doctype html><body style="background:#eee"><p>Text</p>`)).toBe("rgb(0, 0, 0)");
});

test("a view does not take the keyboard from the composer", async () => {
  await showView(stack, page, { title: "Eager", html: `<input id="field" autofocus><script>field.focus()</script>` });
  await page.keyboard.type("still here");
  expect(await composer(page).inputValue()).toBe("still here");
});

test("a page that reloads itself starts afresh", async () => {
  const html = `<p onclick="this.textContent = 'Game over'">New game</p><button onclick="location.reload()">Again</button>`;
  const { frame } = await showView(stack, page, { title: "Game", html });
  await frame.getByText("New game").click();
  await frame.getByRole("button").click();
  await frame.getByText("New game").waitFor();
});

test("a link opens in a tab, and only once the person has seen its address", async ({ onTestFinished }) => {
  const listener = await startListener();
  onTestFinished(listener.stop);
  const html = `<a href="${listener.url}/docs">Docs</a> <a href="file:///nothing">File</a>`;
  const view = await showView(stack, page, { title: "Links", html });
  await view.frame.getByText("File").click();
  await view.frame.getByText("Docs").click();
  await view.card.getByText(`${listener.url}/docs`).waitFor();
  expect(listener.contacts).toEqual([]);

  await view.card.getByRole("link", { name: "Open link" }).click();
  await expect.poll(() => listener.contacts).toContain("/docs");
});

test("a URL view shows its address, and loads only on a click", async () => {
  const asked: string[] = [];
  await page.context().route("https://site.invalid/**", (route) => {
    asked.push(route.request().url());
    return route.fulfill({ contentType: "text/html", body: "<h1>The site</h1>" });
  });
  const view = await showView(stack, page, { title: "Site", url: "https://site.invalid/page?a=1" });
  await view.card.getByText("https://site.invalid/page?a=1").waitFor();
  expect(await callTool(stack, page, "get_app_context")).toContain("cannot see its content");
  expect(asked).toEqual([]);

  await view.button("Load the site").click();
  await view.frame.frameLocator("iframe").getByText("The site").waitFor();
  expect(asked).toEqual(["https://site.invalid/page?a=1"]);
});

test("a view that cannot load says why, and loads on a retry", async () => {
  const view = await showView(stack, page, { title: "Flaky", html: "<p>Loaded</p>" });
  await page.route("**/api/threads/*/frames", (route) => route.abort(), { times: 1 });
  await page.reload();
  await view.card.getByText("Sidelight cannot be reached").waitFor();
  await view.button("Try again").click();
  await view.frame.getByText("Loaded").waitFor();
});

test("a call that is stopped while it streams leaves no card", async () => {
  const chunks = [`{"title":"Unfinished","html":"<p>Half of a page`, { gate: "never" }];
  await stack.model.reply([{ call: { name: "show_view", chunks } }]);
  await send(page, "Begin");
  const view = viewNamed(page, "Unfinished");
  await view.preview.getByText("Half of a page").waitFor();
  await composer(page).press("Escape");
  await expect.poll(() => view.card.count()).toBe(0);
});
