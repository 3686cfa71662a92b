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

export const COOKIE_SIGN_IN = "cookie_sign_in";

const TITLES = new Map([
  ["unreachable", "cannot be reached"],
  ["status", "answered with an error"],
  ["forbids_framing", "does not allow framing"],
  ["mixed_content", "is not served over HTTPS"],
  ["other_origin", "redirects to another site"],
  [COOKIE_SIGN_IN, "seems to sign in by cookie"],
  ["no_script", "has not connected"],
  ["script_blocked", "cannot connect"],
  ["no_handshake", "has not connected"],
  ["slow", "has not finished loading"],
  ["no_sandbox", "needs a host name of its own"],
]);

const NO_HANDSHAKE: AppFinding = {
  code: "no_handshake",
  message: "You can use it, but the agent cannot see or operate it.",
  blocking: false,
};
const SLOW: AppFinding = { code: "slow", message: "It may be slow, or down.", blocking: false };

/** What to say now about an app that may not be working. A diagnosis that covers it comes alone. */
export function diagnose(name: string, evidence: Evidence): Diagnosis[] {
  return worthSaying(evidence).map(({ code, message, blocking }) => ({
    code,
    title: `${name} ${TITLES.get(code) ?? "may not work here"}`,
    message,
    covers: blocking && !evidence.hasConnected,
  }));
}

function worthSaying({ findings, phase, loaded, hasConnected }: Evidence): AppFinding[] {
  const overdue = phase === "unreachable";
  // A sign-in page can shake hands too, and still be a dead end.
  const lasting = findings.filter(({ code }) => code === COOKIE_SIGN_IN);
  // It has gone to another of its pages, which the server has not seen.
  if (hasConnected) return overdue ? [...lasting, NO_HANDSHAKE] : lasting;
  // Until then the app may yet prove the server wrong.
  if (!loaded && !overdue) return [];

  const blocker = findings.find(({ blocking }) => blocking);
  if (blocker) return [blocker];
  // A bundled SDK looks like none, so that finding waits for the handshake's deadline.
  if (!overdue) return findings.filter(({ code }) => code !== "no_script");
  return findings.length > 0 ? findings : [loaded ? NO_HANDSHAKE : SLOW];
}
