/** Runs in every view, before the model's HTML. It shares the page's realm, so the host trusts nothing that it says. */

import { clip, encodeContext, LOG, MAX_DIGEST_CHARS, MAX_TITLE_CHARS, MESSAGE } from "../dialect.ts";
import { type PageContext, READ_CONTEXT, READY, UPDATE_MODEL_CONTEXT } from "../dialect.ts";
import { connect, type Host, HOST_TIMEOUT_MS } from "../guest/connect.ts";
import { pickingRequests, preparePointing } from "../guest/pointing.ts";
import { findShell, LightOnlyDetector } from "../guest/scheme.ts";
import { reportSize } from "../guest/size.ts";
import { onPageChange, throttle } from "../guest/watch.ts";
import { isRecord, type Params } from "../rpc.ts";
import { digest } from "./digest.ts";
import { watchErrors } from "./errors.ts";
import { relayInput } from "./input.ts";
import { routeNavigation } from "./navigation.ts";
import { provideStorage } from "./storage.ts";

const PUSH_CONTEXT_EVERY_MS = 1000;

let ownContext: Partial<PageContext> = {};

function readContext(): Params {
  return encodeContext({ title: ownContext.title ?? document.title, digest: ownContext.digest ?? digest() });
}

function asText(value: unknown, max: number): string | undefined {
  if (value === undefined || value === null) return undefined;
  return clip(typeof value === "string" ? value : (JSON.stringify(value) ?? ""), max);
}

/** Keeps the host supplied with a digest to fall back on, should the page hang. */
function pushContext({ peer }: Host): () => void {
  let pushed = "";
  return () => {
    const context = readContext();
    const text = JSON.stringify(context);
    if (text === pushed) return;
    pushed = text;
    peer.request(UPDATE_MODEL_CONTEXT, context, HOST_TIMEOUT_MS).catch(() => (pushed = ""));
  };
}

function describeBlocked(target: string, directive: string): string {
  return `Blocked ${target} (${directive}). A view has no network, so it must hold all that it needs.`;
}

function start(host: Host): void {
  const { peer } = host;
  const hostElements = new Set(document.head.children);
  const detector = new LightOnlyDetector(findShell() !== undefined);
  const push = pushContext(host);
  const pushSoon = throttle(push, PUSH_CONTEXT_EVERY_MS);

  const report = (data: string): void => peer.notify(LOG, { level: "error", logger: "sidelight", data });
  watchErrors(Number(document.currentScript?.dataset.linesBefore ?? 0), report, describeBlocked);
  routeNavigation(host, report);
  relayInput(host);
  preparePointing(peer);
  provideStorage();

  const sidelight = {
    setContext(context: unknown): void {
      const { title, summary } = isRecord(context) ? context : { title: undefined, summary: context };
      ownContext = { title: asText(title, MAX_TITLE_CHARS), digest: asText(summary, MAX_DIGEST_CHARS) };
      pushSoon();
    },
    draft(text: unknown): Promise<boolean> {
      const message = { role: "user", content: [{ type: "text", text: String(text) }] };
      return peer.request(MESSAGE, message, HOST_TIMEOUT_MS).then(
        ({ isError }) => isError !== true,
        () => false,
      );
    },
  };
  Object.assign(window, { sidelight });

  const announce = (): void => {
    const pageElements = [...document.head.children, document.body].filter((element) => !hostElements.has(element));
    host.keepLight(detector.read(pageElements.map((element) => element?.outerHTML).join("")));
    push();
    onPageChange(pushSoon);
    void reportSize(host).then(() => peer.notify(READY));
  };
  // A task later, so that the page's own load handlers have run.
  addEventListener("load", () => setTimeout(() => void host.connected.then(announce)), { once: true });
}

const host = connect({ requests: { [READ_CONTEXT]: readContext, ...pickingRequests } });
if (host) start(host);
