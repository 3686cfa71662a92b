import { randomUUID } from "node:crypto";
import type { Locator, Page } from "playwright-core";
import type { Step } from "./model.ts";
import type { Stack } from "./stack.ts";

export function composer(page: Page): Locator {
  return page.getByRole("textbox", { name: "Message", exact: true });
}

export async function send(page: Page, text: string): Promise<void> {
  await composer(page).fill(text);
  await composer(page).press("Enter");
}

/** The id of the thread that the page shows, once it shows one. */
export async function threadId(page: Page): Promise<string> {
  await page.waitForURL(/\/threads\//, { waitUntil: "commit" });
  return new URL(page.url()).pathname.split("/").at(-1) ?? "";
}

/** Runs a turn in which the model calls one tool, and returns the result that the model was given. */
export async function callTool(stack: Stack, page: Page, name: string, args: unknown = {}): Promise<string> {
  const mark = randomUUID().slice(0, 8);
  const closing = `Finished ${mark}`;
  // Tied to this message, so that replies which a failed test leaves behind reach no other test.
  const when: Step = { when: mark };
  await stack.model.reply([when, { call: { name, arguments: args } }], [when, { text: closing }]);
  await send(page, `Call ${name} (${mark})`);
  await page.getByText(closing).first().waitFor({ state: "attached" });
  return (await stack.model.lastToolResult()) ?? "";
}
