import { copyFile, mkdir, symlink, writeFile } from "node:fs/promises";
import { join, resolve } from "node:path";
import { build } from "vite";
import { run } from "./programs.ts";

const WEB = resolve(import.meta.dirname, "../..");

/** Packs the SDK, installs it in a new project, and type-checks, renders and bundles a React page there. */
export async function buildConsumer(folder: string, host: string): Promise<{ html: string; script: string }> {
  await mkdir(folder);
  await writeFile(join(folder, "package.json"), '{ "type": "module" }');
  const packed = await run(folder, "npm", "pack", "--silent", "--offline", join(WEB, "sdk"));
  await run(folder, "npm", "install", "--offline", "--no-audit", "--no-fund", `./${packed.trim()}`);
  // Before React is there: the main entry must not need it.
  await run(folder, "node", "--input-type=module", "-e", 'import { connect } from "@sidelight/sdk"');
  await mkdir(join(folder, "node_modules/@types"));
  for (const name of ["react", "react-dom", "@types/react"]) {
    await symlink(join(WEB, "node_modules", name), join(folder, "node_modules", name));
  }

  await copyFile(join(import.meta.dirname, "consumer/Counter.tsx"), join(folder, "Counter.tsx"));
  const flags = ["--strict", "--module", "nodenext", "--jsx", "react-jsx", "--skipLibCheck"];
  await run(folder, join(WEB, "node_modules/.bin/tsc"), ...flags, "Counter.tsx");

  const page = `import { createElement } from "react"; import { Page } from "./Counter.js";
    const page = createElement(Page, { host: "${host}" });`;
  const render = `${page} import { renderToString } from "react-dom/server"; console.log(renderToString(page));`;
  const html = await run(folder, "node", "--input-type=module", "-e", render);

  const entry = join(folder, "main.js");
  await writeFile(entry, `${page} import { hydrateRoot } from "react-dom/client"; hydrateRoot(window.root, page);`);
  const result = await build({
    configFile: false,
    logLevel: "error",
    root: folder,
    // StrictMode runs effects twice only in development.
    define: { "process.env.NODE_ENV": '"development"' },
    build: { write: false, minify: false, lib: { entry, formats: ["iife"], name: "unused" } },
  });
  const [{ output }] = [result].flat() as { output: { code: string }[] }[];
  return { html: html.trim(), script: output[0].code };
}
