// Writes sdk.js, the script that Sidelight serves to mini apps. e2e/mini-apps-sdk.test.ts holds it to its size.
import { mkdir, writeFile } from "node:fs/promises";
import { join, resolve } from "node:path";
import { gzipSync } from "node:zlib";
import { build } from "vite";

const out = resolve(process.env.SIDELIGHT_WEB_OUT ?? join(import.meta.dirname, "../dist"));

const lib = { entry: join(import.meta.dirname, "src/script.ts"), formats: ["iife"], name: "unused" };
const result = await build({ configFile: false, logLevel: "warn", build: { write: false, target: "es2022", lib } });
const [{ code }] = [result].flat()[0].output;

await mkdir(out, { recursive: true });
await writeFile(join(out, "sdk.js"), code);
console.log(`sdk.js: ${Buffer.byteLength(code)} bytes, ${gzipSync(code).length} gzipped`);
