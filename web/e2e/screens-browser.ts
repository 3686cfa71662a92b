import type { Page } from "playwright-core";
import type { Risk, StepOutcome } from "../client/src/generated/protocol.ts";
import type { Visit } from "./screens-tour.ts";
import { send, type Stack, threadId } from "./support/index.ts";
import { ScriptedDevice } from "./support/scriptedDevice.ts";

const SHOP = "https://shop.example.com";
const BASKET_URL = `${SHOP}/basket`;

const BASKET = `<body style="margin: 0; font: 22px system-ui; color: #1d2a24">
  <header style="padding: 24px 64px; background: #1f5c45; color: white; font-weight: 600">Example Coffee</header>
  <main style="padding: 16px 64px"><h1>Your basket</h1>
  <p>House blend, 1 kg <b style="float: right">$28.00</b><hr><p>Paper filters, 100 <b style="float: right">$6.50</b><hr>
  <p>Delivery note<br><input style="width: 60%; margin-top: 8px; padding: 12px; font: inherit">
  <p><button style="padding: 16px 32px; border: 0; background: #1f5c45; color: white; font: inherit">Place order</button>`;

const steps = [
  { type: "open_tab", url: BASKET_URL },
  { type: "screenshot" },
  { type: "fill_field", selector: "#note", value: "Leave it with the front desk" },
  { type: "click", selector: "#order" },
  { type: "summarize_visible_text" },
];

const done = (screenshot?: string): StepOutcome => ({ kind: "done", text: "Done", activeUrl: BASKET_URL, screenshot });
const found = (element: string, risk?: Risk): StepOutcome => ({
  kind: "inspected",
  target: { origin: SHOP, url: BASKET_URL, element, risk, binding: "binding" },
});
const button = (page: Page, name: string | RegExp) => page.getByRole("button", { name, exact: true });

/** Pairing a browser, and a task in it. The browser is scripted, so that its site can have a real-looking name. */
export async function inABrowser(stack: Stack, page: Page, visit: Visit): Promise<void> {
  const call = {
    name: "browser_action",
    arguments: { actionSummary: "Order the coffee in the basket", action: { type: "sequence", steps } },
  };
  await button(page, "New thread").click();
  await stack.model.reply([{ call }], [{ text: "I need a paired browser for that." }]);
  await send(page, "Order the coffee in my basket");
  await page.getByRole("link", { name: "Pair a browser in Settings" }).click();
  await button(page, "Make a pairing code").click();
  await page.getByRole("timer").waitFor();
  await visit("pairing", page);

  (await ScriptedDevice.pair(stack.server, "Chrome on the desktop")).disconnect();
  const laptop = await ScriptedDevice.pair(stack.server, "Work laptop");
  await page.getByRole("heading", { name: "Work laptop" }).waitFor();
  await page.getByLabel("Site", { exact: true }).fill("wiki.example.org");
  await button(page, "Allow site").click();
  await button(page, "Revoke https://wiki.example.org").waitFor();
  await visit("browsers", page);

  await page.goBack();
  await stack.server.api("PATCH", `/api/threads/${await threadId(page)}`, { title: "Coffee order" });
  await stack.model.reply([{ call }], [{ text: "I left the note, and did not place the order." }]);
  await send(page, "I have paired it. Try again.");
  await laptop.reply({ kind: "needsGrant", origin: SHOP });
  await button(page, "Refuse").waitFor();
  await visit("ask-grant", page);

  laptop.send({ type: "granted", id: (await laptop.next("grantWanted")).id, granted: true });
  await laptop.reply(done(), done(await photographBasket(page)), found('textbox "Delivery note"'));
  await button(page, "Allow on this site").waitFor();
  await visit("ask-step", page);
  await button(page, "Allow once").click();
  await laptop.reply(done(), found('button "Place order"', "submit"));
  await page.getByText("This step always asks.").waitFor();
  await visit("ask-risky-step", page);
  await button(page, "Deny").click();
  await page.getByText("did not place the order").waitFor();
  await visit("browser-steps", page);

  await button(page, "Screenshot of step 2").click();
  await page.getByRole("dialog").waitFor();
  await visit("screenshot", page);
  await page.keyboard.press("Escape");
  await button(page, /^Browser:/).click();
  await page.getByRole("menu").waitFor();
  await visit("browser-picker", page);
  await page.keyboard.press("Escape");

  const { devices } = await stack.server.api<{ devices: { id: string }[] }>("GET", "/api/devices");
  for (const { id } of devices) await stack.server.api("DELETE", `/api/devices/${id}`);
}

async function photographBasket(beside: Page): Promise<string> {
  const page = await beside.context().newPage();
  await page.setViewportSize({ width: 1024, height: 640 });
  await page.setContent(BASKET);
  const picture = await page.screenshot({ type: "jpeg" });
  await page.close();
  return picture.toString("base64");
}
