import { expect, it } from "vitest";
import { DESKTOP, LEGS, PHONE, tour } from "./screens-tour.ts";
import { accessFindings } from "./support/access.ts";

const fitting = "#root, .transcript, .document-scroller, .dialog-overlay";

it.for(LEGS)(
  "has no serious axe finding and no sideways overflow on the screens of %s",
  { timeout: 300_000 },
  async (leg) => {
    const findings: string[] = [];
    await tour(
      async (name, page, only) => {
        for (const [size, colorScheme] of [
          [only ?? PHONE, "dark"],
          [only ?? DESKTOP, "light"],
        ] as const) {
          await page.setViewportSize(size);
          await page.emulateMedia({ colorScheme });
          await page.locator(`html[data-theme="${colorScheme}"]`).waitFor();
          const found = await accessFindings(page, { fitting });
          findings.push(...found.map((finding) => `${name}, ${size.width}, ${colorScheme}: ${finding}`));
        }
      },
      [leg],
    );
    expect(findings).toEqual([]);
  },
);
