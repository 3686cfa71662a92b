import react from "@vitejs/plugin-react";
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { defineConfig, type Plugin } from "vite";

const server = process.env.SIDELIGHT_DEV_SERVER ?? "http://127.0.0.1:7410";
// The server compares Origin with Host, so Host must stay the one that the browser used.
const proxied = { target: server, changeOrigin: false };

/** Sets the theme before the first paint. A module would run too late, and the page's CSP forbids inline script. */
function earlyTheme(): Plugin {
  const path = "src/theme/early.js";
  const source = readFileSync(resolve(import.meta.dirname, path), "utf8");
  const fileName = `assets/theme-${createHash("sha256").update(source).digest("hex").slice(0, 8)}.js`;
  return {
    name: "early-theme",
    generateBundle() {
      this.emitFile({ type: "asset", fileName, source });
    },
    transformIndexHtml: (_html, context) => [
      { tag: "script", attrs: { src: `./${context.server ? path : fileName}` }, injectTo: "head" },
    ],
  };
}

/** At the root, so that its scope is the whole client. It must share no module with the page: it cannot import. */
function serviceWorker(): Plugin {
  return {
    name: "service-worker",
    apply: "build",
    buildStart() {
      this.emitFile({ type: "chunk", id: resolve(import.meta.dirname, "worker/worker.ts"), fileName: "sw.js" });
    },
  };
}

/** KaTeX names each font in three formats, and every browser reads the first. */
function onlyWoff2(): Plugin {
  return {
    name: "only-woff2",
    enforce: "pre",
    transform: {
      filter: { id: /katex\.css$/ },
      handler: (css) => css.replace(/, url\([^)]+\.(woff|ttf)\) format\([^)]+\)/g, ""),
    },
  };
}

export default defineConfig({
  base: "./",
  worker: { format: "es" },
  plugins: [react(), onlyWoff2(), earlyTheme(), serviceWorker()],
  build: {
    outDir: resolve(import.meta.dirname, "..", process.env.SIDELIGHT_WEB_OUT ?? "dist"),
    emptyOutDir: true,
    assetsInlineLimit: 0,
    reportCompressedSize: false,
    modulePreload: { polyfill: false },
  },
  server: {
    host: "127.0.0.1",
    proxy: { "/api": { ...proxied, ws: true }, "/login": proxied, "/frames": proxied, "/sw.js": proxied },
  },
});
