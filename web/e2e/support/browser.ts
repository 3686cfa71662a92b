import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { type Browser, chromium } from "playwright-core";

const NAMES = ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable"];

/** Chromium reads only its last `--disable-features`, so this replaces Playwright's list. */
const FEATURES_OFF = [
  // Each window would load the address bar's pop-ups, which costs more than most tests do.
  "WebUIOmniboxPopup",
  "WebUIOmniboxAimPopup",
  // A new context cannot use the renderer that was kept ready for the last one.
  "SpareRendererForSitePerProcess",
  // Playwright needs these off.
  "AvoidCorsURLLoaderRestartOnRedirect",
  "AvoidUnnecessaryBeforeUnloadCheckSync",
  "DestroyProfileOnBrowserClose",
  "PaintHolding",
  "SuppressFullscreenFromUnfocusedView",
  // These look for other hosts.
  "AimEnabled",
  "HttpsFirstBalancedModeAutoEnable",
  "HttpsUpgrades",
  "MediaRouter",
  "NetworkTimeServiceQuerying",
  "OptimizationHints",
  "PreconnectToSearch",
];

export function findChromium(preferred: string[] = []): string {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const path = [...preferred, ...NAMES]
    .flatMap((name) => folders.map((folder) => join(folder, name)))
    .find((path) => existsSync(path));
  if (path === undefined) throw new Error(`These tests need one of ${NAMES.join(", ")} on PATH.`);
  return path;
}

/** With these, Chromium can resolve no name but those of loopback. */
export const LOOPBACK_FLAGS = [
  "--disable-background-networking",
  "--disable-component-update",
  `--disable-features=${FEATURES_OFF.join(",")}`,
  "--no-proxy-server",
  "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost, EXCLUDE *.localhost",
];

/** The system's Chromium, kept to loopback. */
export function launchBrowser(flags: string[] = [], { shell = false } = {}): Promise<Browser> {
  return chromium.launch({
    executablePath: findChromium(shell ? ["chromium-headless-shell"] : []),
    // Scrollbars change the layout, so keep them as a person has them.
    ignoreDefaultArgs: ["--hide-scrollbars"],
    // Unlike the whole browser, the shell would keep other sites' frames in the page's process.
    args: [...LOOPBACK_FLAGS, ...(shell ? ["--site-per-process"] : []), ...flags],
  });
}

/** A Chromium with a profile in `home`, which runs on whether or not Playwright is connected. */
export interface OwnBrowser {
  endpoint: string;
  stop(): Promise<void>;
}

export async function spawnBrowser(home: string, flags: string[]): Promise<OwnBrowser> {
  const args = [
    "--headless",
    "--no-sandbox",
    "--no-first-run",
    "--disable-breakpad",
    "--disable-component-extensions-with-background-pages",
    "--disable-default-apps",
    "--disable-dev-shm-usage",
    "--disable-sync",
    "--password-store=basic",
    "--use-mock-keychain",
    "--window-size=1280,860",
    `--user-data-dir=${join(home, "profile")}`,
    "--remote-debugging-port=0",
    // Nothing is sent on it. Chromium exits when it closes, so it never outlives this process.
    "--remote-debugging-pipe",
    ...LOOPBACK_FLAGS,
    ...flags,
    "about:blank",
  ];
  const child = spawn(findChromium(), args, {
    env: { HOME: home, TMPDIR: home, PATH: process.env.PATH },
    stdio: ["ignore", "ignore", "pipe", "pipe", "pipe"],
  });
  const exited = once(child, "exit");
  let output = "";
  const endpoint = await new Promise<string>((found, failed) => {
    child.stderr?.setEncoding("utf8").on("data", (text: string) => {
      const url = /DevTools listening on (\S+)\n/.exec((output += text))?.[1];
      if (url) found(url);
    });
    exited.then(() => failed(new Error(`Chromium did not start:\n${output}`)), failed);
  });
  return {
    endpoint,
    async stop() {
      child.kill("SIGKILL");
      await exited;
    },
  };
}
