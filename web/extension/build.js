// Writes the unpacked extension. Names are fixed, so that an update replaces files in place, and code is not minified,
// so that whoever installs it can read it.
import { rm } from "node:fs/promises";
import { join, resolve } from "node:path";
import { build, defaultClientConditions } from "vite";

const root = import.meta.dirname;
const outDir = join(resolve(process.env.SIDELIGHT_WEB_OUT ?? join(root, "../dist")), "extension");

function bundle(options) {
  return build({
    root,
    configFile: false,
    logLevel: "warn",
    resolve: { conditions: ["sidelight-source", ...defaultClientConditions] },
    build: { outDir, emptyOutDir: false, target: "chrome140", minify: false, ...options },
  });
}

function script(entry, name) {
  const lib = { entry: join(root, entry), formats: ["iife"], name: "unused", fileName: () => name };
  return bundle({ lib, copyPublicDir: false });
}

await rm(outDir, { recursive: true, force: true });
await bundle({
  modulePreload: false,
  rolldownOptions: {
    input: [join(root, "panel.html"), join(root, "popup.html")],
    output: { entryFileNames: "ui/[name].js", chunkFileNames: "ui/[name].js", assetFileNames: "ui/[name][extname]" },
  },
});
await script("src/worker/main.ts", "worker.js");
await script("src/page/main.ts", "page.js");
