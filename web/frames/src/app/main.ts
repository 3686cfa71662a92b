/**
 * Runs in every MCP App, before its HTML. It talks to the host on a port of its own, so the app's handshake, request ids
 * and message listeners never meet it. It shares the page's realm, so the host trusts nothing that it says.
 */

import * as dialect from "../dialect.ts";
import { type HostLink, takeLaunch } from "../guest/connect.ts";
import { pickingRequests, preparePointing } from "../guest/pointing.ts";
import { reportSize } from "../guest/size.ts";
import { onPageChange, throttle } from "../guest/watch.ts";
import { digest } from "../inject/digest.ts";
import { watchErrors } from "../inject/errors.ts";
import { relayInput } from "../inject/input.ts";
import { routeNavigation } from "../inject/navigation.ts";
import { provideStorage } from "../inject/storage.ts";
import { type Params, Peer } from "../rpc.ts";
import { provideOpenAi } from "./openai.ts";

const PUSH_SCREEN_EVERY_MS = 2000;

function readScreen(): Params {
  return dialect.encodeContext({ title: document.title, digest: digest() });
}

function start(launch: dialect.Launch): void {
  const { port1: port, port2: hostPort } = new MessageChannel();
  parent.postMessage({ sidelightNonce: launch.nonce }, launch.hostOrigin, [hostPort]);

  const context: HostLink["context"] = Object.assign(new EventTarget(), { displayMode: launch.app?.displayMode });
  const peer = new Peer((message) => port.postMessage(message), {
    requests: { [dialect.PING]: () => ({}), [dialect.READ_CONTEXT]: readScreen, ...pickingRequests },
    notifications: {
      [dialect.MEASURE]: () => void reportSize(host),
      [dialect.HOST_CONTEXT_CHANGED]: (changed) => {
        context.displayMode = changed.displayMode;
        context.dispatchEvent(new Event("change"));
        tellOpenAi(changed);
      },
    },
  });
  port.onmessage = ({ data }) => peer.receive(data);
  const host: HostLink = { peer, launch, context };
  const tellOpenAi = provideOpenAi(host);

  const report = (data: string): void => peer.notify(dialect.LOG, { level: "error", data });
  watchErrors(Number(document.currentScript?.dataset.linesBefore ?? 0), report, (target, directive) => {
    peer.notify(dialect.BLOCKED, { target, directive });
    return `Blocked ${target} (${directive}), which the app's server does not declare.`;
  });
  routeNavigation(host, report);
  relayInput(host);
  preparePointing(peer);
  provideStorage();

  const announce = (): void => {
    // The host falls back on this, should the page hang.
    const pushSoon = throttle(() => peer.notify(dialect.SCREEN, readScreen()), PUSH_SCREEN_EVERY_MS);
    onPageChange(pushSoon);
    pushSoon();
    peer.notify(dialect.READY);
  };
  // A task later, so that the page's own load handlers have run.
  addEventListener("load", () => setTimeout(announce), { once: true });
}

const launch = takeLaunch();
if (launch) start(launch);
