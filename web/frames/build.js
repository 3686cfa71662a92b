// Writes the files that the server inlines into frame documents, and the app of render_chart.
import { mkdir, rm, writeFile } from "node:fs/promises";
import { join, resolve } from "node:path";
import { build } from "vite";

const source = join(import.meta.dirname, "src");
const out = join(resolve(process.env.SIDELIGHT_WEB_OUT ?? join(import.meta.dirname, "../dist")), "frames");

async function bundle(options) {
  const result = await build({ configFile: false, logLevel: "warn", build: { write: false, ...options } });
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

const chartPage = `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Chart</title>
<style>${inlinable("chart.css", await style("charts/chart.css"))}</style>
<body>
<script>${inlinable("chart.js", await script("charts/main.ts"))}</script>
`;

await rm(out, { recursive: true, force: true });
await mkdir(out, { recursive: true });
for (const [name, text] of Object.entries(files)) await writeFile(join(out, name), inlinable(name, text));
await writeFile(join(out, "chart.html"), chartPage);
