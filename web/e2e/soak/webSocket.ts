import { randomBytes } from "node:crypto";
import type { ClientRequest } from "node:http";
import type { Socket } from "node:net";
import type { World } from "./world.ts";

const [TEXT, CLOSE, PING, PONG] = [1, 8, 9, 10];
const [FINAL, MASKED] = [0x80, 0x80];
const PATHS = { tab: "/api/socket", device: "/api/devices/socket" };

/** As much of a browser's WebSocket as the client uses, over a connection that can be cut and stalled. */
export class BareWebSocket {
  onopen: (() => void) | null = null;
  onmessage: ((message: { data: string }) => void) | null = null;
  onclose: (() => void) | null = null;
  link?: Socket;
  private request?: ClientRequest;
  private isClosed = false;
  private unread: Buffer[] = [];
  /** How many more bytes it takes before another frame can be whole. */
  private missing = 0;

  /** Connects once the server is there. */
  constructor(world: World, kind: keyof typeof PATHS) {
    world.subject.serving().then(
      (url) => this.connect(world, kind, url),
      () => undefined,
    );
  }

  send(text: string): void {
    this.write(TEXT, Buffer.from(text));
  }

  close(): void {
    this.isClosed = true;
    (this.link ?? this.request)?.destroy();
  }

  private connect(world: World, kind: keyof typeof PATHS, url: string): void {
    if (this.isClosed) return;
    this.request = world.rest.send(url, "GET", PATHS[kind], undefined, {
      connection: "upgrade",
      upgrade: "websocket",
      "sec-websocket-version": "13",
      "sec-websocket-key": randomBytes(16).toString("base64"),
    });
    this.request.once("response", (refusal) => refusal.destroy());
    this.request.once("close", () => this.link ?? this.onclose?.());
    this.request.once("upgrade", (_response, link: Socket, head: Buffer) => {
      this.link = link.setNoDelay();
      world.links.add(kind, link);
      link.on("data", (bytes: Buffer) => this.read(bytes)).once("close", () => this.onclose?.());
      this.onopen?.();
      this.read(head);
    });
  }

  /** The client's frames are all under 64 kB. A mask of zeros leaves them as they are. */
  private write(opcode: number, payload: Buffer): void {
    const { length } = payload;
    const size = length < 126 ? [MASKED | length] : [MASKED | 126, length >> 8, length & 0xff];
    this.link?.write(Buffer.concat([Buffer.from([FINAL | opcode, ...size, 0, 0, 0, 0]), payload]));
  }

  private read(bytes: Buffer): void {
    this.unread.push(bytes);
    if ((this.missing -= bytes.length) > 0) return;
    let rest = Buffer.concat(this.unread);
    while (!this.link?.destroyed) {
      const [start, end] = bounds(rest);
      if ((this.missing = end - rest.length) > 0) break;
      const [opcode, payload] = [rest.readUInt8(0) & 0x0f, rest.subarray(start, end)];
      rest = rest.subarray(end);
      if (opcode === TEXT) this.onmessage?.({ data: payload.toString() });
      if (opcode === PING) this.write(PONG, payload);
      if (opcode === CLOSE) this.link?.destroy();
    }
    this.unread = [rest];
  }
}

/** Where the first frame's payload starts and ends. While its header is incomplete, both are the header's end. */
function bounds(bytes: Buffer): [number, number] {
  const short = bytes[1] ?? 0;
  const start = short === 127 ? 10 : short === 126 ? 4 : 2;
  if (bytes.length < start) return [start, start];
  return [start, start + (short === 127 ? bytes.readUIntBE(4, 6) : short === 126 ? bytes.readUInt16BE(2) : short)];
}
