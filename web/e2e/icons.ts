// Draws the installed app's icons from the logo, into app/public.
import { readFile } from "node:fs/promises";
import { resolve } from "node:path";
import { launchBrowser } from "./support/browser.ts";

const app = resolve(import.meta.dirname, "../app");
const logo = await readFile(resolve(app, "src/ui/logo.svg"), "utf8");
const tile = /fill="(#\w+)"/.exec(logo)?.[1];

const ICONS = [
  { name: "icon-192", size: 192, style: "" },
  { name: "icon-512", size: 512, style: "" },
  // A launcher may cut away all but a circle of 80% of the width.
  { name: "icon-maskable", size: 512, style: `body { background: ${tile} } svg { scale: 0.8 }` },
  // iOS rounds the corners itself, and makes what is transparent black.
  { name: "apple-touch-icon", size: 180, style: `body { background: ${tile} }` },
  // Android's status bar uses only the outline.
  { name: "icon-badge", size: 96, style: "rect { fill: white } rect:first-child { fill: none } svg { scale: 1.4 }" },
];

const browser = await launchBrowser();
try {
  const page = await browser.newPage();
  for (const { name, size, style } of ICONS) {
    await page.setViewportSize({ width: size, height: size });
    await page.setContent(`<style>body { margin: 0; overflow: hidden } svg { display: block } ${style}</style>${logo}`);
    await page.screenshot({ path: resolve(app, `public/${name}.png`), omitBackground: true });
  }
} finally {
  await browser.close();
}
