import { createECDH, randomBytes, randomUUID } from "node:crypto";
import { once } from "node:events";
import { get, type IncomingMessage } from "node:http";
import type { Socket } from "node:net";
import type { BrowserTask, FromDevice, Pairing, StepOutcome, ToDevice } from "../../client/src/generated/protocol.ts";
import type { Server } from "./server.ts";

const PING_MS = 20_000;
const TEXT_FRAME = 0x81;
const MASKED = 0x80;

/** Speaks the device socket as an extension does, for the states and failures that a real one seldom has. */
export class ScriptedDevice {
  private readonly inbox: ToDevice[] = [];
  private unread = Buffer.alloc(0);

  private constructor(
    readonly name: string,
    private readonly socket: Socket,
  ) {
    const pings = setInterval(() => this.send({ type: "ping" }), PING_MS).unref();
    socket.on("data", (bytes: Buffer) => this.read(bytes));
    socket.on("close", () => clearInterval(pings));
    // A server that is killed resets the connection.
    socket.on("error", () => undefined);
  }

  static async pair(server: Server, name: string): Promise<ScriptedDevice> {
    const { code } = await server.api<Pairing>("POST", "/api/devices/pairing");
    const headers = {
      connection: "upgrade",
      upgrade: "websocket",
      "sec-websocket-version": "13",
      "sec-websocket-key": randomBytes(16).toString("base64"),
    };
    const request = get(`${server.url}/api/devices/socket`, { headers, agent: false });
    const [, socket] = (await once(request, "upgrade")) as [IncomingMessage, Socket];
    const device = new ScriptedDevice(name, socket);
    device.send({ type: "pair", version: 1, code, installId: randomUUID(), name });
    await device.next("ready");
    return device;
  }

  /** Waits for the next task. */
  async task(): Promise<BrowserTask> {
    return (await this.next("task")).task;
  }

  /** Answers the tasks to come, one outcome each. */
  async reply(...outcomes: StepOutcome[]): Promise<void> {
    for (const outcome of outcomes) this.send({ type: "reply", taskId: (await this.task()).id, outcome });
  }

  pause(): void {
    this.send({ type: "update", settings: { name: this.name, paused: true } });
  }

  /** Leaves a push subscription, and goes. */
  sleep(endpoint: string): void {
    const p256dh = createECDH("prime256v1").generateKeys("base64url");
    const push = { endpoint, p256dh, auth: randomBytes(16).toString("base64url") };
    this.send({ type: "update", settings: { name: this.name, paused: false, push } });
    this.disconnect();
  }

  disconnect(): void {
    this.socket.end();
  }

  send(frame: FromDevice): void {
    const text = Buffer.from(JSON.stringify(frame));
    const length = Buffer.alloc(8);
    length.writeBigUInt64BE(BigInt(text.length));
    const size =
      text.length < 126
        ? [MASKED | text.length]
        : text.length < 65_536
          ? [MASKED | 126, ...length.subarray(6)]
          : [MASKED | 127, ...length];
    // A mask of zeros leaves the text as it is.
    this.socket.write(Buffer.concat([Buffer.from([TEXT_FRAME, ...size, 0, 0, 0, 0]), text]));
  }

  /** Takes the oldest frame of this type, once there is one. */
  async next<Type extends ToDevice["type"]>(type: Type): Promise<Extract<ToDevice, { type: Type }>> {
    const signal = AbortSignal.timeout(20_000);
    for (;;) {
      const at = this.inbox.findIndex((frame) => frame.type === type);
      if (at >= 0) return this.inbox.splice(at, 1)[0] as Extract<ToDevice, { type: Type }>;
      await once(this.socket, "data", { signal });
    }
  }

  /** The server's frames are all under 64 kB. */
  private read(bytes: Buffer): void {
    this.unread = Buffer.concat([this.unread, bytes]);
    while (this.unread.length >= 4) {
      const short = this.unread.readUInt8(1);
      const [start, length] = short === 126 ? [4, this.unread.readUInt16BE(2)] : [2, short];
      if (this.unread.length < start + length) return;
      const text = this.unread.toString("utf8", start, start + length);
      if (this.unread[0] === TEXT_FRAME) this.inbox.push(JSON.parse(text) as ToDevice);
      this.unread = this.unread.subarray(start + length);
    }
  }
}
