import type { Page } from "playwright-core";
import { box, pick, startPointing } from "./pointing/gestures.ts";
import type { Visit } from "./screens-tour.ts";
import { send, type Stack } from "./support/index.ts";

const ANSWER = `The first quarter lost **$38,500**, because payroll and marketing come before the customers that they win.

At **$260** a month it makes **$20,300**, and every quarter is now in profit. That assumes the higher price loses you nobody. Shall I try it with more churn?`;

/** The sample mini app, read and changed from the chat. */
export async function besideThePlan(stack: Stack, page: Page, visit: Visit): Promise<void> {
  await page.getByRole("link", { name: "Quarterly plan" }).first().click();
  const plan = page.locator(".mini-frame iframe").contentFrame();
  const row = (name: string) => plan.getByRole("row", { name: RegExp(`^${name}`) });
  await row("Operating profit").waitFor();
  await visit("mini-app", page);

  await startPointing(page);
  await box(page, row("Payroll"), row("Marketing"));
  await page.getByRole("button", { name: "Attach", exact: true }).waitFor();
  await visit("pointing", page, page.viewportSize() ?? undefined);
  await page.keyboard.press("Escape");

  const change = { name: "sample_set_assumption", arguments: { name: "price", value: 260 } };
  await stack.model.reply(
    [{ call: { name: "get_app_context", arguments: {} } }],
    [{ call: change }],
    [{ text: ANSWER }],
  );
  await pick(page, row("Operating profit"));
  await send(page, "Why do we start at a loss? Find a price that fixes it.");
  await page.getByRole("button", { name: "Allow once" }).waitFor();
  await visit("mini-app-approval", page);
  await page.getByRole("button", { name: "Allow once" }).click();
  await page.getByRole("button", { name: "Copy answer" }).waitFor();
  const threadId = new URL(page.url()).searchParams.get("chat");
  await stack.server.api("PATCH", `/api/threads/${threadId}`, { title: "A first quarter in profit" });
  await visit("mini-app-chat", page);
}
