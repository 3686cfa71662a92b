import type { Page } from "playwright-core";
import { afterAll, afterEach, beforeAll, beforeEach, expect, test } from "vitest";
import { expectAccessible, expectAccessibleInBothThemes } from "./support/access.ts";
import { composer, send, Stack, startListener } from "./support/index.ts";

let stack: Stack;
let page: Page;
beforeAll(async () => void (stack = await Stack.start({ shell: true })));
afterAll(() => stack?.stop());
beforeEach(async () => void (page = await stack.openPage({ permissions: ["clipboard-read", "clipboard-write"] })));
afterEach(() => stack.closePages());

const answer = () => page.locator(".markdown").last();
const clipboard = () => page.evaluate(() => navigator.clipboard.readText());

async function show(text: string) {
  await stack.model.reply([{ text: `${text}\n\nThe end.` }]);
  await send(page, "Answer");
  await answer().getByText("The end.").waitFor();
}

test("prices stay prices, and HTML stays text", async () => {
  await show("It rose from $3m to $5m &amp; more.\n\n<img src=x onerror=alert(1)> <b>bold</b> `&amp;`");
  expect(await answer().locator("p").allTextContents()).toEqual([
    "It rose from $3m to $5m & more.",
    "<img src=x onerror=alert(1)> <b>bold</b> &amp;",
    "The end.",
  ]);
});

test("only web and mail addresses become links", async () => {
  await show(
    "[a](javascript:alert(1)) [b](java&#115;cript:alert(1)) [c](data:text/html,x) [d](/login?token=x) " +
      "[e](https://site.invalid/?a=1&b=2) <someone@site.invalid>",
  );
  const addresses = await answer()
    .locator("a")
    .evaluateAll((links) => links.map((link) => link.getAttribute("href")));
  expect(addresses).toEqual(["https://site.invalid/?a=1&b=2", "mailto:someone@site.invalid"]);
});

test("a remote image is fetched only after a click", async ({ onTestFinished }) => {
  const listener = await startListener();
  onTestFinished(listener.stop);
  await show(`![Sales chart](${listener.url}/chart.png)`);
  expect(await answer().locator("img").count()).toBe(0);
  expect(listener.contacts).toEqual([]);

  await page.getByRole("link", { name: "Sales chart" }).click();
  await expect.poll(() => listener.contacts).toContain("/chart.png");
});

test("maths is drawn among prices, with its source a click away and shown when it is wrong", async () => {
  const fetched: string[] = [];
  page.on("request", (request) => fetched.push(request.url()));
  await show("From $3m to $5m, or $5-$10 a seat.");
  expect(fetched.join()).not.toMatch(/Formula|KaTeX|diagram/i);

  const start = String.raw`For $3m to $5m, $x^2$ and \(y_1\).` + "\n\n$$\n\\frac{a}";
  const rest = String.raw`{b}
$$
\[ \href{/login}{e}^{i\pi} \includegraphics{/tracked.png} \]

$$\frac{1$$`;
  await stack.model.reply([{ text: start }, { gate: "formula" }, { text: rest }]);
  await send(page, "More");
  const formulas = () => answer().locator(".katex annotation").allTextContents();
  await expect.poll(formulas).toEqual(["x^2", "y_1"]);
  expect(await answer().textContent()).toMatch(/^For \$3m to \$5m, [^$\\]*$/);
  await stack.model.release("formula");
  await answer().getByText("This formula could not be drawn").waitFor();
  expect((await formulas()).slice(2)).toEqual(["\\frac{a}{b}", expect.stringContaining("\\pi")]);
  expect(await answer().locator("a, img").count()).toBe(0);
  await expect.poll(() => fetched.join()).toMatch(/KaTeX_Math-Italic[^,]*woff2/);

  await answer().locator(".maths").first().click();
  await answer().getByRole("button", { name: "Show the source" }).first().press("Enter");
  expect(await answer().locator("code").allTextContents()).toEqual(["x^2", "\\frac{a}{b}", "\\frac{1"]);
  await expectAccessible(page);
  await page.emulateMedia({ colorScheme: "dark" });
  await expectAccessible(page);
});

test("a diagram is drawn once it is whole, follows the theme, and shows its source if it is wrong", async () => {
  const rest = "B[Paid]\n```\n\n```mermaid\nflowchart LR\n  A -- > [\n```";
  await stack.model.reply([
    { text: "```mermaid\nflowchart LR\n  A[Ordered] --> " },
    { gate: "diagram" },
    { text: rest },
  ]);
  await send(page, "Answer");
  await answer().getByText("A[Ordered]").waitFor();
  expect(await answer().locator(".markdown-code-title").count()).toBe(0);
  await stack.model.release("diagram");

  const picture = answer().getByRole("img", { name: "Diagram: flowchart" });
  const svg = async () => decodeURIComponent((await picture.getAttribute("src")) ?? "");
  expect(await svg()).toMatch(/>Ordered<.*>Paid</s);
  await answer().getByText("This diagram could not be drawn. Error at line 2").waitFor();
  await answer().getByText("A -- > [").waitFor();
  await expectAccessible(page);
  expect(await svg()).not.toContain("#232220");
  await page.emulateMedia({ colorScheme: "dark" });
  await expect.poll(svg).toContain("#232220");
  await expectAccessible(page);

  await page.getByRole("button", { name: "Enlarge the diagram" }).click();
  await page.getByRole("dialog").getByRole("img", { name: "Diagram" }).waitFor();
  await expectAccessibleInBothThemes(page);
  await page.keyboard.press("Escape");
  await page.getByRole("button", { name: "Show the source" }).click();
  await answer().getByText("A[Ordered] --> B[Paid]").waitFor();
});

test("a diagram fetches nothing, from another origin or its own, and runs no script", async ({ onTestFinished }) => {
  const listener = await startListener();
  onTestFinished(listener.stop);
  const noticed: string[] = [];
  page.context().on("request", (request) => /^http.*tracked/.test(request.url()) && noticed.push(request.url()));
  page.on("dialog", (dialog) => void (noticed.push("a script ran"), dialog.dismiss()));

  const diagrams = [`${listener.url}/tracked`, `${stack.server.url}/tracked`].flatMap((url) => [
    `flowchart LR\n A["<img src='${url}' onerror='alert(1)'> <script>alert(1)</script>"] --> B["\`![b](${url})\`"]`,
    `flowchart LR\n A@{ img: "${url}", label: "A" } --> B@{ icon: "${url}:b", form: "square" }`,
    `flowchart LR\n A\n click A href "${url}"`,
    `%%{init: {"securityLevel": "loose"}}%%\nflowchart LR\n A\n click A href "javascript:alert('${url}')"`,
    `%%{init: {"themeCSS": "@import url(${url}); rect { fill: url(${url}) }"}}%%\nflowchart LR\n A`,
    `---\nconfig:\n  fontFamily: "a; } @font-face { font-family: a; src: url(${url}) }"\n---\nflowchart LR\n A`,
    `sequenceDiagram\n participant A\n properties A: {"icon": "${url}"}\n link A: Home @ ${url}`,
  ]);
  await show(diagrams.map((source) => `\`\`\`mermaid\n${source}\n\`\`\``).join("\n\n"));
  const pictures = answer().getByRole("img", { name: "Diagram" });
  await expect.poll(() => pictures.count()).toBe(diagrams.length);
  for (const picture of await pictures.all()) {
    await picture.evaluate((image: HTMLImageElement) => image.decode());
    await picture.click();
  }
  await show("A turn later, whatever was going to load has.");
  expect([noticed, listener.contacts]).toEqual([[], []]);

  // Both would have noticed.
  await page.evaluate(() => void (new Image().src = "/tracked"));
  await (await page.context().newPage()).goto(`${listener.url}/opened`);
  expect([noticed.length, listener.contacts.includes("/opened")]).toEqual([1, true]);
});

test("code is highlighted, and code and tables can be copied", async () => {
  await show('```py\ndef greet():\n    return "hi"\n```\n\n| Item | Cost |\n|---|--:|\n| **Tea** | 3 |\n\n- [x] Paid');
  expect(await answer().locator(".hljs-keyword").first().textContent()).toBe("def");
  await answer().getByRole("img", { name: "Done" }).waitFor();

  await page.getByRole("button", { name: "Copy code" }).click();
  await expect.poll(clipboard).toBe('def greet():\n    return "hi"');
  await page.getByRole("button", { name: "Copy table" }).click();
  await expect.poll(clipboard).toBe("Item\tCost\nTea\t3");
});

test("on a phone, wide tables and code scroll by themselves", async () => {
  await page.setViewportSize({ width: 390, height: 800 });
  await show(
    `${"| heading ".repeat(8)}|\n${"|---".repeat(8)}|\n${"| cell ".repeat(8)}|\n\n\`\`\`\n${"long ".repeat(50)}\n\`\`\``,
  );
  for (const name of ["Table", "Code"]) {
    const box = await answer()
      .getByRole("group", { name })
      .evaluate((box) => ({
        scrolls: box.scrollWidth > box.clientWidth,
        fits: box.getBoundingClientRect().right <= 390,
      }));
    expect(box).toEqual({ scrolls: true, fits: true });
  }
});

test("open markup does not show while it streams", async () => {
  await stack.model.reply([{ text: "This is **very imp" }, { gate: "bold" }, { text: "ortant** news." }]);
  await send(page, "Answer");
  expect(await answer().locator("strong").textContent()).toBe("very imp");
  await stack.model.release("bold");
  await expect.poll(() => answer().textContent()).toBe("This is very important news.");
});

test("a long answer in small chunks leaves its earlier blocks alone, and ends as it reads after a reload", async () => {
  const section = (n: number) =>
    `## Step ${n}\n\nSome **words**.\n\n\`\`\`\nrun(${n});\n\`\`\`\n\n| a | b |\n|---|---|\n| ${n} | 2 |\n\n`;
  const rest = `${Array.from({ length: 60 }, (_, n) => section(n + 2)).join("")}The end.`;
  const chunks = (rest.match(/.{1,9}/gs) ?? []).map((text) => ({ text }));
  await stack.model.reply([{ text: section(0) + section(1) }, { gate: "rest" }, ...chunks]);
  await send(page, "Answer");
  await answer().getByText("run(1);").waitFor();

  const changes = await answer().evaluateHandle((root) => {
    const records: MutationRecord[] = [];
    const observer = new MutationObserver((more) => records.push(...more));
    const blocks = [...root.children].slice(0, 4);
    for (const block of blocks) observer.observe(block, { subtree: true, childList: true, characterData: true });
    return { records, blocks };
  });
  await stack.model.release("rest");
  await composer(page).pressSequentially("typing meanwhile");
  await answer().getByText("The end.").waitFor();

  expect(await composer(page).inputValue()).toBe("typing meanwhile");
  expect(
    await changes.evaluate(({ records, blocks }) => [records.length, blocks.every((block) => block.isConnected)]),
  ).toEqual([0, true]);
  const streamed = await answer().innerHTML();
  await page.reload();
  await expect.poll(() => answer().innerHTML()).toBe(streamed);
});
