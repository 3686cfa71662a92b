import axe from "axe-core";
import type { Page } from "playwright-core";
import { expect } from "vitest";

export interface AccessOptions {
  /** Minor and moderate findings count too. */
  strict?: boolean;
  /** A selector for what must not scroll sideways. */
  fitting?: string;
}

/** What axe finds that is serious. What is inside a view is the model's work, and is left out. */
export async function accessFindings(page: Page, options: AccessOptions = {}): Promise<string[]> {
  if (!(await page.evaluate(() => "axe" in window))) await page.evaluate(axe.source);
  return page.evaluate(async ({ strict, fitting }) => {
    // Half-way through fading in, nothing has its contrast.
    for (const animation of document.getAnimations())
      if (animation.effect?.getTiming().iterations === 1) animation.finish();
    const checker = (window as unknown as { axe: typeof axe }).axe;
    const { violations } = await checker.run({ iframes: false, resultTypes: ["violations"] });
    const overflowing = [...(fitting ? document.querySelectorAll(fitting) : [])].filter(
      (element) => element.scrollWidth > element.clientWidth,
    );
    return violations
      .filter(({ impact }) => strict || impact === "serious" || impact === "critical")
      .flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id} ${html}`))
      .concat(overflowing.map((element) => `overflow ${element.localName} ${element.id}${element.className}`));
  }, options);
}

export async function expectAccessible(page: Page, options?: AccessOptions): Promise<void> {
  expect(await accessFindings(page, options)).toEqual([]);
}

/** Leaves the page in the light theme. */
export async function expectAccessibleInBothThemes(page: Page, options?: AccessOptions): Promise<void> {
  for (const colorScheme of ["dark", "light"] as const) {
    await page.emulateMedia({ colorScheme });
    await page.locator(`html[data-theme="${colorScheme}"]`).waitFor();
    await expectAccessible(page, options);
  }
}
