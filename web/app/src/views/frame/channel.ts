import { isRecord, type Params } from "@sidelight/frames/rpc";

const OPAQUE = "null";

export interface ChannelOptions {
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

/** The one gate between a frame and the host, whatever dialect they speak. */
export function openChannel(frame: HTMLIFrameElement, { origin, nonce, messagesPerSecond }: ChannelOptions): Channel {
  const closed = new AbortController();
  let secondBegan = -Infinity;
  let count = 0;

  return {
    post(message) {
      // An opaque origin cannot be named as a target.
      if (!closed.signal.aborted) frame.contentWindow?.postMessage(message, origin === OPAQUE ? "*" : origin);
    },
    listen(onMessage, onFlood) {
      const receive = (event: MessageEvent<unknown>): void => {
        if (event.source === null || event.source !== frame.contentWindow || event.origin !== origin) return;
        if (event.timeStamp - secondBegan >= 1000) [secondBegan, count] = [event.timeStamp, 0];
        if (++count > messagesPerSecond) return count === messagesPerSecond + 1 ? onFlood() : undefined;
        // Reading `data` deserialises it, so that comes after the cheap checks.
        const { data } = event;
        if (isRecord(data) && (origin !== OPAQUE || data.sidelightNonce === nonce)) onMessage(data);
      };
      addEventListener("message", receive, { signal: closed.signal });
    },
    close: () => closed.abort(),
  };
}
