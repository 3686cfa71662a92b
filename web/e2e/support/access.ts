import axe from "axe-core";
import type { Page } from "playwright-core";
import { expect } from "vitest";

/** Fails on any serious axe finding. What is inside a view is the model's work, and is left out. */
export async function expectAccessible(page: Page): Promise<void> {
  await page.evaluate(axe.source);
  const findings = await page.evaluate(async () => {
    // Half-way through fading in, nothing has its contrast.
    for (const animation of document.getAnimations())
      if (animation.effect?.getTiming().iterations === 1) animation.finish();
    const { violations } = await (window as unknown as { axe: typeof axe }).axe.run({ iframes: false });
    return violations
      .filter(({ impact }) => impact === "serious" || impact === "critical")
      .flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id} ${html}`));
  });
  expect(findings).toEqual([]);
}
