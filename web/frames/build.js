// Writes the files that the server inlines into frame documents, the app of render_chart, and the sample app.
import { mkdir, rm, writeFile } from "node:fs/promises";
import { join, resolve } from "node:path";
import { build, defaultClientConditions } from "vite";

const source = join(import.meta.dirname, "src");
const out = join(resolve(process.env.SIDELIGHT_WEB_OUT ?? join(import.meta.dirname, "../dist")), "frames");

async function bundle(options) {
  const result = await build({
    configFile: false,
    logLevel: "warn",
    resolve: { conditions: ["sidelight-source", ...defaultClientConditions] },
    build: { write: false, assetsInlineLimit: () => true, ...options },
  });
  return [result].flat()[0].output;
}

async function script(entry) {
  const [chunk] = await bundle({ lib: { entry: join(source, entry), formats: ["iife"], name: "unused" } });
  return chunk.code.trim();
}

async function style(entry) {
  const output = await bundle({ rolldownOptions: { input: join(source, entry) } });
  return output.find(({ fileName }) => fileName.endsWith(".css")).source.trim();
}

const files = {
  "inject.js": await script("inject/main.ts"),
  "app.js": await script("app/main.ts"),
  "preview.js": await script("preview/main.ts"),
  "tokens.css": await style("tokens.css"),
  "shell.css": await style("shell.css"),
};

function inlinable(name, text) {
  const breakout = /<!--|<\/?(script|style)/i.exec(text);
  if (breakout) throw new Error(`${name} holds "${breakout[0]}", so it cannot be inlined in HTML.`);
  return text;
}

async function page(title, styleEntry, scriptEntry) {
  return `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${title}</title>
<style>${inlinable(styleEntry, await style(styleEntry))}</style>
<body>
<script>${inlinable(scriptEntry, await script(scriptEntry))}</script>
`;
}

const pages = {
  "chart.html": await page("Chart", "charts/chart.css", "charts/main.ts"),
  "sample.html": await page("Quarterly plan", "sample/sample.css", "sample/main.ts"),
};

await rm(out, { recursive: true, force: true });
await mkdir(out, { recursive: true });
for (const [name, text] of Object.entries(files)) await writeFile(join(out, name), inlinable(name, text));
for (const [name, text] of Object.entries(pages)) await writeFile(join(out, name), text);
