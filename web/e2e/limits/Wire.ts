import { randomBytes } from "node:crypto";
import { EventEmitter, once } from "node:events";
import type { IncomingMessage } from "node:http";
import type { Socket } from "node:net";
import type { Problem } from "../../client/src/generated/protocol.ts";
import { openRequest } from "./http.ts";
import { pour } from "./pieces.ts";

const [CONTINUATION, TEXT, CLOSE, FINAL, MASKED] = [0, 1, 8, 0x80, 0x80];

/** A mask of zeros leaves the text as it is. */
function heading(kind: number, bytes: number): Buffer {
  const length = Buffer.alloc(8);
  length.writeBigUInt64BE(BigInt(bytes));
  const size =
    bytes < 126 ? [MASKED | bytes] : bytes < 65_536 ? [MASKED | 126, ...length.subarray(6)] : [MASKED | 127, ...length];
  return Buffer.from([kind, ...size, 0, 0, 0, 0]);
}

/** A WebSocket client that can send a message that never ends, and notes what it is told as it is turned away. */
export class Wire<Frame extends { type: string }> {
  private readonly inbox: Frame[] = [];
  private readonly news = new EventEmitter();
  private unread: Buffer = Buffer.alloc(0);
  private farewell?: string;

  private constructor(private readonly socket: Socket) {
    socket.on("data", (bytes: Buffer) => this.read(bytes));
    socket.on("error", () => undefined).on("close", () => this.part(""));
  }

  static async open<Frame extends { type: string }>(url: string, more: Record<string, string>): Promise<Wire<Frame>> {
    const key = randomBytes(16).toString("base64");
    const headers = { connection: "upgrade", upgrade: "websocket", "sec-websocket-version": "13", ...more };
    const request = openRequest(url, { headers: { ...headers, "sec-websocket-key": key } }).end();
    const [, socket] = (await once(request, "upgrade")) as [IncomingMessage, Socket];
    return new Wire(socket);
  }

  /** One frame, whose heading gives its length. */
  send(frame: object | string): void {
    const bytes = Buffer.from(typeof frame === "string" ? frame : JSON.stringify(frame));
    this.socket.write(Buffer.concat([heading(FINAL | TEXT, bytes.length), bytes]));
  }

  /** One message, with a frame for each piece. */
  sendInFragments(pieces: Iterable<string>): void {
    function* frames(): Generator<Buffer> {
      let kind = TEXT;
      for (const piece of pieces) {
        yield Buffer.concat([heading(kind, Buffer.byteLength(piece)), Buffer.from(piece)]);
        kind = CONTINUATION;
      }
      yield heading(FINAL, 0);
    }
    void pour(frames(), this.socket, false);
  }

  async next<Type extends Frame["type"]>(type: Type): Promise<Extract<Frame, { type: Type }>> {
    for (;;) {
      const at = this.inbox.findIndex((frame) => frame.type === type);
      if (at >= 0) return this.inbox.splice(at, 1)[0] as Extract<Frame, { type: Type }>;
      if (this.farewell !== undefined) throw new Error(`The socket closed before ${type}: ${await this.refusal()}`);
      await once(this.news, "news");
    }
  }

  /** The first error that the server sends, or else its reason for closing. */
  async refusal(): Promise<string> {
    for (;;) {
      const frames = this.inbox as { error?: Problem; outcome?: { message?: string } }[];
      const said = frames.map(({ error, outcome }) => (error ?? outcome)?.message).find(Boolean) ?? this.farewell;
      if (said !== undefined) return said || "(the socket closed with no reason)";
      await once(this.news, "news");
    }
  }

  async close(): Promise<void> {
    await once(this.socket.end(), "close");
  }

  private part(reason: string): void {
    this.farewell ??= reason;
    this.news.emit("news");
  }

  private read(bytes: Buffer): void {
    let unread = Buffer.concat([this.unread, bytes]);
    while (unread.length >= 2) {
      const [kind, short] = [unread.readUInt8(0) & ~FINAL, unread.readUInt8(1)];
      const start = short === 127 ? 10 : short === 126 ? 4 : 2;
      if (unread.length < start) break;
      const end = start + (short === 127 ? unread.readUIntBE(4, 6) : short === 126 ? unread.readUInt16BE(2) : short);
      if (unread.length < end) break;
      if (kind === TEXT) this.inbox.push(JSON.parse(unread.toString("utf8", start, end)) as Frame);
      if (kind === CLOSE) this.part(unread.toString("utf8", start + 2, end));
      unread = unread.subarray(end);
    }
    this.unread = unread;
    this.news.emit("news");
  }
}
