/** The one gate between a frame and the host, whatever dialect they speak. */

import { isRecord, type Params } from "@sidelight/frames/rpc";

const OPAQUE = "null";

/** What a frame's messages are checked against. */
export interface Gate {
  /** The frame's origin, or `"null"` if it is opaque. */
  origin: string;
  nonce: string;
  messagesPerSecond: number;
}

export interface Channel {
  post(message: Params): void;
  /** Hears the messages that truly come from the frame, up to the limit. */
  listen(onMessage: (message: Params) => void, onFlood: () => void): void;
  close(): void;
}

/** From an opaque origin, each message must carry the nonce. */
export function openChannel(frame: HTMLIFrameElement, gate: Gate): Channel {
  return windowChannel(frame, gate, (data) => gate.origin !== OPAQUE || data.sidelightNonce === gate.nonce);
}

/**
 * An app knows nothing of the nonce. So the script that the host put before it shows the nonce once, and hands over a
 * port for its own messages. Until then nothing is heard from the window.
 */
export function openAppChannels(frame: HTMLIFrameElement, gate: Gate): { app: Channel; script: Channel } {
  let port: MessagePort | undefined;
  let onPortMessage: MessagePort["onmessage"] = null;
  const early: Params[] = [];

  const app = windowChannel(frame, gate, (data, [offered]) => {
    if (port) return true;
    if (offered && data.sidelightNonce === gate.nonce) {
      port = Object.assign(offered, { onmessage: onPortMessage });
      for (const message of early.splice(0)) port.postMessage(message);
    }
    return false;
  });
  const script: Channel = {
    post: (message) => (port ? port.postMessage(message) : void early.push(message)),
    listen(onMessage, onFlood) {
      onPortMessage = limited(gate, onFlood, onMessage);
    },
    close: () => port?.close(),
  };
  return { app, script };
}

type Admits = (data: Params, ports: readonly MessagePort[]) => boolean;

function windowChannel(frame: HTMLIFrameElement, gate: Gate, admits: Admits): Channel {
  const { origin } = gate;
  const closed = new AbortController();
  return {
    post(message) {
      // An opaque origin cannot be named as a target.
      if (!closed.signal.aborted) frame.contentWindow?.postMessage(message, origin === OPAQUE ? "*" : origin);
    },
    listen(onMessage, onFlood) {
      const take = limited(gate, onFlood, (data, ports) => admits(data, ports) && onMessage(data));
      const receive = (event: MessageEvent<unknown>): void => {
        if (event.source !== null && event.source === frame.contentWindow && event.origin === origin) take(event);
      };
      addEventListener("message", receive, { signal: closed.signal });
    },
    close: () => closed.abort(),
  };
}

function limited(
  { messagesPerSecond }: Gate,
  onFlood: () => void,
  onMessage: (data: Params, ports: readonly MessagePort[]) => void,
): (event: MessageEvent<unknown>) => void {
  let secondBegan = -Infinity;
  let count = 0;
  return (event) => {
    if (event.timeStamp - secondBegan >= 1000) [secondBegan, count] = [event.timeStamp, 0];
    if (++count > messagesPerSecond) return count === messagesPerSecond + 1 ? onFlood() : undefined;
    // Reading `data` deserialises it, so that comes after the cheap checks.
    const { data } = event;
    if (isRecord(data)) onMessage(data, event.ports);
  };
}
