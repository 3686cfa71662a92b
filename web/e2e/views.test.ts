import type { Page } from "playwright-core";
import { afterAll, afterEach, beforeAll, beforeEach, describe, expect, test } from "vitest";
import { callTool, composer, opaqueConfig, scriptedConfig, send, showView, Stack, viewNamed } from "./support/index.ts";

describe.each([
  ["an origin of its own", scriptedConfig],
  ["an opaque origin", opaqueConfig],
])("a view with %s", (_, config) => {
  let stack: Stack;
  let page: Page;
  beforeAll(async () => void (stack = await Stack.start({ shell: true, config })));
  afterAll(() => stack?.stop());
  beforeEach(async () => void (page = await stack.openPage()));
  afterEach(() => stack.closePages());

  const appContext = () => callTool(stack, page, "get_app_context");

  test("streams in, is used, is seen by the model, and outlasts a reload and a crash", async () => {
    const pieces = [
      `<h2>Tally</h2><p id="ran">Script has not run</p><img src="" alt="" onerror="ran.textContent = 'Handler ran'">`,
      `<script>ran.textContent = "Script ran"</script><p id="count">Count: 0</p>
       <button onclick="count.textContent = 'Count: ' + ++window.n">Add one</button>`,
      `<script>window.n = 0</script>`,
    ].map((html) => JSON.stringify(html).slice(1, -1));
    const chunks = [
      `{"title":"Counter","html":"${pieces[0]}`,
      { gate: "more" },
      `${pieces[1]}`,
      { gate: "end" },
      `${pieces[2]}"}`,
    ];
    await stack.model.reply([{ call: { name: "show_view", chunks } }], [{ text: "Here it is." }]);
    await send(page, "Show me a counter");

    const view = viewNamed(page, "Counter");
    await view.card.locator(".view-preview[data-shown]").waitFor();
    const heading = await view.preview.getByText("Tally").elementHandle();
    const firstHeight = await view.height();
    await stack.model.release("more");
    await view.preview.getByText("Add one").waitFor();
    await expect.poll(view.height).toBeGreaterThan(firstHeight);
    expect(await view.preview.locator("#ran").textContent()).toBe("Script has not run");
    expect(await heading?.evaluate((element) => element.isConnected)).toBe(true);
    const previewHeight = await view.preview
      .locator("html")
      .evaluate((root) => Math.ceil(root.getBoundingClientRect().height));

    await stack.model.release("end");
    await page.getByText("Here it is.").first().waitFor();
    expect(await stack.model.lastToolResult()).toContain("loaded with no errors");
    await expect.poll(view.height).toBe(previewHeight);
    await view.frame.getByRole("button", { name: "Add one" }).click({ clickCount: 2 });
    expect(await appContext()).toMatch(/## Tally\n.*\nCount: 2\n\[button "Add one"\]/);

    await page.reload();
    await view.frame.getByText("Count: 0").waitFor();
    await stack.server.kill();
    await stack.server.restart();
    await page.reload();
    await page.getByText("Here it is.").first().waitFor();
    await view.frame.getByRole("button", { name: "Add one" }).click();
    expect(await appContext()).toContain("Count: 1");
  });

  test("tells the model of its errors, by the lines of its own HTML", async () => {
    const html = [
      `<script src="https://cdn.invalid/chart.js"></script>`,
      `<p>Chart</p>`,
      `<script>new Chart()</script>`,
      `<script>(async () => { throw new RangeError("no data") })()</script>`,
      `<script>let let = 1</script>`,
      `<script>alert("Hello")</script>`,
      `<script>Object.assign(document.createElement("a"), { href: "data:,1", download: "a.csv" }).click()</script>`,
    ].join("\n");
    const view = await showView(stack, page, { title: "Broken", html });

    expect(view.result).toContain("Blocked https://cdn.invalid/chart.js (script-src-elem)");
    expect(view.result).toContain("ReferenceError: Chart is not defined (line 3)");
    expect(view.result).toMatch(/SyntaxError.*\(line 5\)/);
    expect(view.result).toContain("Unhandled rejection: RangeError: no data (line 4)");
    expect(view.result).toContain("alert() does nothing");
    expect(view.result).toContain("cannot download");
    await view.button("Ask to fix").click();
    expect(await composer(page).inputValue()).toContain("Chart is not defined");
  });

  test("keeps arrow keys from scrolling the chat, and leaves them to its controls", async () => {
    const html = `<p id="board">Board</p><input type="number" aria-label="Level" value="1">
      <script>addEventListener("keydown", (event) => (board.textContent = "Kept " + event.defaultPrevented))</script>`;
    const { frame } = await showView(stack, page, { title: "Game", html });
    await frame.getByText("Board").click();
    await page.keyboard.press("ArrowUp");
    await frame.getByText("Kept true").waitFor();
    await frame.getByLabel("Level").press("ArrowUp");
    expect(await frame.getByLabel("Level").inputValue()).toBe("2");
  });

  test("reports its controls as they are now, and no password or hidden text", async () => {
    const html = `<form onsubmit="done.textContent = 'Saved ' + this.city.value; localStorage.setItem('a', 1); done.append(localStorage.getItem('a'))">
      <label>City <input name="city"></label> <label>Secret <input type="password"></label>
      <label><input type="checkbox"> Express</label>
      <select aria-label="Size"><option>Small<option>Large</select>
      <input type="range" aria-label="Tip" max="30" value="15"> <button>Save</button></form>
      <p id="done"></p><p hidden>Concealed</p><details><summary>More</summary>Folded</details>
      <table><tr><th>Item<th>Cost<tr><td>Tea<td>3</table>
      <canvas aria-label="Sales by month" width="40" height="20"></canvas><svg height="20"><text y="15">North</text></svg>`;
    const { frame } = await showView(stack, page, { title: "Order", html });
    await frame.getByLabel("City").fill("Lisbon");
    await frame.getByLabel("Secret").fill("swordfish");
    await frame.getByLabel("Express").check();
    await frame.getByLabel("Size").selectOption("Large");
    await frame.getByRole("button", { name: "Save" }).click();

    const context = await appContext();
    for (const phrase of [
      `[text "City": "Lisbon"]`,
      `[password "Secret": filled in, hidden]`,
      `[checkbox "Express": checked]`,
      `[select "Size": "Large", or Small]`,
      `[slider "Tip": 15 (0 to 30)]`,
      "Saved Lisbon1",
      "Item | Cost\nTea | 3\n",
      `[canvas "Sales by month"`,
      `[svg: "North"]`,
    ]) {
      expect(context).toContain(phrase);
    }
    expect(context).not.toMatch(/swordfish|Concealed|Folded/);
  });

  test("may replace its digest, and drafts a message only after a click", async () => {
    const html = `<p>Pixels</p><button onclick="sidelight.draft('Your move')">Pass</button><script>
      sidelight.setContext({ title: "Chess", summary: "White to move" });
      sidelight.draft("Unasked").then((drafted) => document.body.append("Drafted: " + drafted));
    </script>`;
    const { frame } = await showView(stack, page, { title: "Board", html });
    await frame.getByText("Drafted: false").waitFor();
    const context = await appContext();
    expect(context).toContain("Title: Chess\nWhite to move");
    expect(context).not.toContain("Pixels");

    const requests = (await stack.model.requests()).length;
    await frame.getByRole("button", { name: "Pass" }).click();
    await expect.poll(() => composer(page).inputValue()).toBe("Your move");
    expect(await stack.model.requests()).toHaveLength(requests);
  });

  test("has the chat's typeface, with no network", async () => {
    const { frame } = await showView(stack, page, { title: "Type", html: "<p>Text</p>" });
    const fonts = await frame
      .locator("p")
      .evaluate(() => [...document.fonts].map(({ family, status }) => `${family} ${status}`));
    expect(fonts).toEqual([expect.stringMatching(/Inter Variable.* loaded/)]);
  });

  test("that navigates as it loads is not reported as sound", async () => {
    const view = await showView(stack, page, {
      title: "Gone",
      html: `<script>location.href = "https://site.invalid/"</script>`,
    });
    expect(view.result).not.toContain("no errors");
    await expect.poll(appContext).toContain("go to another address");
  });

  test("that hangs is reported with what it last showed", async () => {
    const html = `<p>Before the loop</p><button onclick="setTimeout(() => { console.log('looping'); for (;;); }, 100)">Spin</button>`;
    const { frame } = await showView(stack, page, { title: "Stuck", html });
    const looping = page.waitForEvent("console", (message) => message.text() === "looping");
    await frame.getByRole("button").click();
    await looping;
    expect(await appContext()).toMatch(/is not responding.*Before the loop/s);
  });
});
