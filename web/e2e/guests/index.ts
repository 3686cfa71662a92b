import { readdirSync, readFileSync } from "node:fs";
import type { ServerResponse } from "node:http";
import { join } from "node:path";
import type { Frame, Page } from "playwright-core";
import { type AppServer, serveApp, serveFiles } from "../support/miniApps.ts";

/** Serves the pages in this folder, under any name that ends in `.localhost`. */
export function serveGuests(): Promise<AppServer> {
  const files = readdirSync(import.meta.dirname).filter((name) => !name.endsWith(".ts"));
  const read = (name: string): string => readFileSync(join(import.meta.dirname, name), "utf8");
  const serve = serveFiles(Object.fromEntries(files.map((name) => [`/${name}`, read(name)])));
  const released = new Set<string>();
  const held = new Map<string, ServerResponse>();
  return serveApp("guest", (request, response) => {
    // `/hold?KEY` is answered once `/release?KEY` has been asked for.
    const [path, key = ""] = (request.url ?? "").split("?");
    if (path === "/hold" && !released.has(key)) return void held.set(key, response);
    if (path === "/release") {
      released.add(key);
      held.get(key)?.end();
    }
    serve(request, response);
  });
}

/** The frame of the app on this page, once its handshake has been answered. */
export async function connectedGuest(page: Page): Promise<Frame> {
  const frame = await appFrame(page);
  await frame.locator("body[data-connected]").waitFor({ state: "attached" });
  return frame;
}

export async function appFrame(page: Page): Promise<Frame> {
  const frame = await (await page.locator(".mini-frame > iframe").elementHandle())?.contentFrame();
  if (!frame) throw new Error("The page has no app");
  return frame;
}
