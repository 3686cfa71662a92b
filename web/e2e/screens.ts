// Pictures of every screen, light and dark, at desktop and phone width. Name screens to take only those.

import { copyFile, mkdir } from "node:fs/promises";
import { join } from "node:path";
import type { Page } from "playwright-core";
import { DESKTOP, PHONE, tour } from "./screens-tour.ts";

const ARTIFACTS = join(import.meta.dirname, "artifacts", "screens");
const README_IMAGES = join(import.meta.dirname, "..", "..", "docs", "images");
const README_SCREEN = "mini-app-chat";
/** Frames hear of a new size or theme by message, and nothing reports that they have all redrawn. */
const REDRAW_MS = 400;

const wanted = process.argv.slice(2);

async function photograph(name: string, page: Page, only?: typeof DESKTOP): Promise<void> {
  if (wanted.length > 0 && !wanted.includes(name)) return;
  await page.mouse.move(0, 0);
  for (const size of only ? [only] : [PHONE, DESKTOP]) {
    await page.setViewportSize(size);
    for (const colorScheme of ["dark", "light"] as const) {
      await page.emulateMedia({ colorScheme });
      await page.waitForTimeout(REDRAW_MS);
      const path = join(ARTIFACTS, `${name}-${size.width}-${colorScheme}.png`);
      await page.screenshot({ path });
      if (name === README_SCREEN && size === DESKTOP)
        await copyFile(path, join(README_IMAGES, `chat-${colorScheme}.png`));
    }
  }
  console.log(name);
}

await mkdir(README_IMAGES, { recursive: true });
await tour(photograph);
console.log(`The pictures are in ${ARTIFACTS}`);
