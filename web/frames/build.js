// Writes the four files that the server inlines into frame documents.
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

await rm(out, { recursive: true, force: true });
await mkdir(out, { recursive: true });
for (const [name, text] of Object.entries(files)) {
  const breakout = /<!--|<\/?(script|style)/i.exec(text);
  if (breakout) throw new Error(`${name} holds "${breakout[0]}", so it cannot be inlined in HTML.`);
  await writeFile(join(out, name), text);
}
