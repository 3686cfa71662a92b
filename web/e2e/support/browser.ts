import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { type Browser, chromium } from "playwright-core";

const NAMES = ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable"];

/** Chromium reads only its last `--disable-features`, so this replaces Playwright's list. */
const FEATURES_OFF = [
  // Each window would load the address bar's pop-ups, which costs more than most tests do.
  "WebUIOmniboxPopup",
  "WebUIOmniboxAimPopup",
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

function findChromium(): string {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const path = NAMES.flatMap((name) => folders.map((folder) => join(folder, name))).find((path) => existsSync(path));
  if (path === undefined) throw new Error(`These tests need one of ${NAMES.join(", ")} on PATH.`);
  return path;
}

/** The system's Chromium, which can resolve no name but those of loopback. */
export function launchBrowser(flags: string[] = []): Promise<Browser> {
  return chromium.launch({
    executablePath: findChromium(),
    // Scrollbars change the layout, so keep them as a person has them.
    ignoreDefaultArgs: ["--hide-scrollbars"],
    args: [
      "--disable-background-networking",
      "--disable-component-update",
      `--disable-features=${FEATURES_OFF.join(",")}`,
      "--no-proxy-server",
      "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost, EXCLUDE *.localhost",
      ...flags,
    ],
  });
}
