import type { Page } from "playwright-core";
import { afterAll, afterEach, beforeAll, beforeEach, expect, test } from "vitest";
import { composer, send, Stack, startListener } from "./support/index.ts";

let stack: Stack;
let page: Page;
beforeAll(async () => void (stack = await Stack.start()));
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
