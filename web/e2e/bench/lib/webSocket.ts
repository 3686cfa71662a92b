import { randomBytes } from "node:crypto";
import { connect, type Socket } from "node:net";

const [TEXT, PING, PONG] = [0x81, 0x89, 0x8a];
const MASKED = 0x80;

/** Every socket reads into this, and is done with it before the next one reads. */
const SHARED = Buffer.alloc(64 * 1024);

export interface SocketListener {
  /** The text lies between `start` and `end`, and only until this returns. */
  onText(bytes: Buffer, start: number, end: number): void;
  onClose(reason: Error): void;
}

/** A WebSocket client that allocates nothing for a frame, since it shares the machine with the server that it measures. */
export class LeanSocket {
  private readonly socket: Socket;
  private unread?: Buffer;
  private isUpgraded = false;

  /** It sends `greeting` once the server has agreed. */
  constructor(
    url: URL,
    headers: Record<string, string>,
    private readonly greeting: string,
    private readonly listener: SocketListener,
  ) {
    const onread = { buffer: SHARED, callback: (length: number) => this.read(length) };
    this.socket = connect({ host: url.hostname, port: Number(url.port), noDelay: true, onread })
      .on("error", (error) => listener.onClose(error))
      .on("close", () => listener.onClose(new Error("The socket closed.")));
    const lines = Object.entries({
      host: url.host,
      connection: "upgrade",
      upgrade: "websocket",
      "sec-websocket-version": "13",
      "sec-websocket-key": randomBytes(16).toString("base64"),
      ...headers,
    }).map(([name, value]) => `${name}: ${value}\r\n`);
    this.socket.write(`GET ${url.pathname} HTTP/1.1\r\n${lines.join("")}\r\n`);
  }

  /** Up to 64 kB. */
  send(text: string): void {
    this.write(TEXT, Buffer.from(text));
  }

  close(): void {
    this.socket.destroy();
  }

  private write(kind: number, payload: Buffer): void {
    const { length } = payload;
    const size = length < 126 ? [MASKED | length] : [MASKED | 126, length >> 8, length & 0xff];
    // A mask of zeros leaves the payload as it is.
    this.socket.write(Buffer.concat([Buffer.from([kind, ...size, 0, 0, 0, 0]), payload]));
  }

  private read(length: number): true {
    const bytes = this.unread ? Buffer.concat([this.unread, SHARED.subarray(0, length)]) : SHARED;
    const end = length + (this.unread?.length ?? 0);
    let at = this.isUpgraded ? 0 : this.readUpgrade(bytes.toString("latin1", 0, end));
    if (this.isUpgraded) at = this.readFrames(bytes, at, end);
    this.unread = at < end ? Buffer.from(bytes.subarray(at, end)) : undefined;
    return true;
  }

  /** These two return where they stopped. */
  private readUpgrade(answer: string): number {
    const headEnd = answer.indexOf("\r\n\r\n");
    if (headEnd < 0) return 0;
    this.isUpgraded = answer.startsWith("HTTP/1.1 101");
    if (this.isUpgraded) this.send(this.greeting);
    else this.socket.destroy(new Error(`The socket was refused:\n${answer}`));
    return headEnd + 4;
  }

  /** The server never splits a message into several frames. */
  private readFrames(bytes: Buffer, from: number, end: number): number {
    let at = from;
    while (at + 2 <= end) {
      const short = bytes.readUInt8(at + 1);
      const start = at + (short < 126 ? 2 : short === 126 ? 4 : 10);
      if (start > end) break;
      const stop =
        start + (short < 126 ? short : short === 126 ? bytes.readUInt16BE(at + 2) : bytes.readUInt32BE(at + 6));
      if (stop > end) break;
      if (bytes[at] === TEXT) this.listener.onText(bytes, start, stop);
      else if (bytes[at] === PING) this.write(PONG, bytes.subarray(start, stop));
      at = stop;
    }
    return at;
  }
}
