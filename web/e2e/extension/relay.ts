import { once } from "node:events";
import { type AddressInfo, connect, createServer, type Socket } from "node:net";

/** The network between the extension and the server. It changes nothing, but it can be watched and cut. */
export class Relay {
  /** All that the server has sent. Its WebSocket frames are not masked, so their JSON can be searched for. */
  private heard = "";
  private isCut = false;
  private readonly sockets = new Set<Socket>();
  private readonly listener = createServer((near) => this.join(near));

  private constructor(private readonly serverPort: number) {}

  static async start(serverUrl: string): Promise<Relay> {
    const relay = new Relay(Number(new URL(serverUrl).port));
    await once(relay.listener.listen(0, "127.0.0.1"), "listening");
    return relay;
  }

  get url(): string {
    return `http://127.0.0.1:${(this.listener.address() as AddressInfo).port}`;
  }

  get isOpen(): boolean {
    return this.sockets.size > 0;
  }

  /** How many frames of this type the server has sent. */
  count(type: "ready" | "task" | "pong" | "sessionEnd"): number {
    return this.heard.split(`"type":"${type}"`).length - 1;
  }

  cut(): void {
    this.isCut = true;
    for (const socket of this.sockets) socket.destroy();
  }

  /** Holds back everything, and neither end is told. */
  stall(): void {
    for (const socket of this.sockets) socket.cork();
  }

  mend(): void {
    this.isCut = false;
    for (const socket of this.sockets) socket.uncork();
  }

  async stop(): Promise<void> {
    this.cut();
    await once(this.listener.close(), "close");
  }

  private join(near: Socket): void {
    if (this.isCut) return void near.destroy();
    const far = connect(this.serverPort, "127.0.0.1").on("data", (bytes) => (this.heard += bytes.toString("latin1")));
    for (const [from, to] of [
      [near, far],
      [far, near],
    ] as const) {
      this.sockets.add(from.setNoDelay());
      from.on("error", () => to.destroy()).on("close", () => this.sockets.delete(from));
      from.pipe(to);
    }
  }
}
