import axe from "axe-core";
import { expect, it } from "vitest";
import { DESKTOP, PHONE, tour } from "./screens-tour.ts";

it("has no serious axe finding and no sideways overflow on any screen", { timeout: 400_000 }, async () => {
  const findings: string[] = [];
  await tour(async (name, page, only) => {
    await page.evaluate(axe.source);
    for (const [size, colorScheme] of [
      [only ?? PHONE, "dark"],
      [only ?? DESKTOP, "light"],
    ] as const) {
      await page.setViewportSize(size);
      await page.emulateMedia({ colorScheme });
      await page.locator(`html[data-theme="${colorScheme}"]`).waitFor();
      const found = await page.evaluate(async () => {
        // What is inside a view is the model's work.
        const { violations } = await (window as unknown as { axe: typeof axe }).axe.run({ iframes: false });
        const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
        const overflowing = [
          ...document.querySelectorAll("#root, .transcript, .document-scroller, .dialog-overlay"),
        ].filter((element) => element.scrollWidth > element.clientWidth);
        return [
          ...serious.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id} ${html}`)),
          ...overflowing.map((element) => `overflow ${element.id}${element.className}`),
        ];
      });
      findings.push(...found.map((finding) => `${name}, ${size.width}, ${colorScheme}: ${finding}`));
    }
  });
  expect(findings).toEqual([]);
});
