/** Point and ask as a person does it. The overlay covers the frame, so the mouse is moved by coordinates. */

import type { Locator, Page } from "playwright-core";

export interface Point {
  x: number;
  y: number;
}

export const button = (scope: Page | Locator, name: string): Locator =>
  scope.getByRole("button", { name, exact: true });
export const pad = (page: Page): Locator => page.getByRole("application", { name: /^Point at/ });
export const chips = (page: Page): Locator => page.locator(".composer .quote-chip");

/** A point in an element, as shares of its width and height. */
export async function spot(target: Locator, across = 0.5, down = 0.5): Promise<Point> {
  const box = await target.boundingBox();
  if (!box) throw new Error(`${target} is not on screen`);
  return { x: box.x + box.width * across, y: box.y + box.height * down };
}

export async function startPointing(page: Page): Promise<void> {
  await button(page, "Point and ask").last().click();
  await pad(page).waitFor();
}

export async function pick(page: Page, target: Locator, across?: number, down?: number): Promise<void> {
  await startPointing(page);
  const { x, y } = await spot(target, across, down);
  await page.mouse.click(x, y);
  await pad(page).waitFor({ state: "detached" });
}

export async function drag(page: Page, from: Point, to: Point): Promise<void> {
  await page.mouse.move(from.x, from.y);
  await page.mouse.down();
  await page.mouse.move(to.x, to.y, { steps: 2 });
  await page.mouse.up();
}

/** In pointing mode, a box from the top left of one element to the bottom right of another. */
export async function box(page: Page, first: Locator, last = first): Promise<void> {
  await drag(page, await spot(first, 0.01, 0.05), await spot(last, 0.99, 0.95));
}

export async function attachBox(page: Page, first: Locator, last = first): Promise<void> {
  await startPointing(page);
  await box(page, first, last);
  await button(page, "Attach").click();
}

export async function highlight(page: Page, target: Locator): Promise<void> {
  await target.click({ clickCount: 3, position: { x: 8, y: 8 } });
  await button(page, "Ask about this").click();
}

export async function swipe(page: Page, from: Point, to: Point): Promise<void> {
  const session = await page.context().newCDPSession(page);
  await session.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints: [from] });
  await session.send("Input.dispatchTouchEvent", { type: "touchMove", touchPoints: [to] });
  await session.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
}
