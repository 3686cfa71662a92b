import type { AppFinding } from "@sidelight/client";
import type { MiniAppState } from "./bridge/MiniAppHost";

export interface Evidence {
  /** What the server found. It sees the app from another place than the browser, so it can be wrong. */
  findings: AppFinding[];
  phase: MiniAppState["phase"];
  /** The frame has loaded something, which may be the browser's error page. */
  loaded: boolean;
  /** The app has shaken hands since it was opened or reloaded. */
  hasConnected: boolean;
}

export const NO_EVIDENCE: Evidence = { findings: [], phase: "connecting", loaded: false, hasConnected: false };

export interface Diagnosis {
  code: string;
  title: string;
  message: string;
  /** It takes the frame's place. Otherwise it is a line under an app that stays usable. */
  covers: boolean;
}

const TITLES = new Map([
  ["unreachable", "cannot be reached"],
  ["status", "answered with an error"],
  ["forbids_framing", "does not allow framing"],
  ["mixed_content", "is not served over HTTPS"],
  ["other_origin", "redirects to another site"],
  ["cookie_sign_in", "signs in by cookie"],
  ["no_script", "has not connected"],
  ["no_sandbox", "needs a host name of its own"],
]);

/** The one thing most worth saying about an app that may not be working. */
export function diagnose(name: string, { findings, phase, loaded, hasConnected }: Evidence): Diagnosis | undefined {
  const describe = ({ code, message }: AppFinding, covers: boolean): Diagnosis => {
    return { code, title: `${name} ${TITLES.get(code) ?? "may not work here"}`, message, covers };
  };
  const cookie = findings.find(({ code }) => code === "cookie_sign_in");
  const gaveUp = phase === "unreachable";

  // A sign-in page can shake hands too, and still be a dead end.
  if (phase === "ready" || (hasConnected && !gaveUp)) return cookie && describe(cookie, false);
  // Until then the app may yet prove the server wrong.
  if (!loaded && !gaveUp) return undefined;

  const blocking = findings.find((finding) => finding.blocking);
  if (blocking && !hasConnected) return describe(blocking, true);
  // A bundled SDK looks like none, so that finding waits for the handshake's deadline.
  const likeliest = cookie ?? findings.find(({ code }) => gaveUp || code !== "no_script");
  if (likeliest) return describe(likeliest, false);
  if (!gaveUp) return undefined;

  return loaded
    ? {
        code: "no_handshake",
        title: `${name} has not connected`,
        message: "You can use it, but the agent cannot see or operate it.",
        covers: false,
      }
    : { code: "slow", title: `${name} has not finished loading`, message: "It may be slow or down.", covers: false };
}
