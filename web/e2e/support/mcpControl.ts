import { once } from "node:events";
import { type AddressInfo, createServer, type Socket } from "node:net";
import { createInterface } from "node:readline";

export interface McpEvent {
  event: string;
  gate?: string;
  message?: { method?: string; params?: { name?: string; arguments?: unknown } };
}

/** The test's end of `test-mcp-server --control`. */
export class McpControl {
  readonly events: McpEvent[] = [];
  private readonly sockets: Socket[] = [];
  private readonly server = createServer((socket) => {
    this.sockets.push(socket);
    createInterface(socket)
      .on("line", (line) => this.events.push(JSON.parse(line) as McpEvent))
      .on("error", () => {});
  });

  async listen(): Promise<void> {
    await once(this.server.listen(0, "127.0.0.1"), "listening");
  }

  get address(): string {
    return `127.0.0.1:${(this.server.address() as AddressInfo).port}`;
  }

  release(gate: string): void {
    for (const socket of this.sockets) socket.write(`${gate}\n`);
  }

  stop(): void {
    for (const socket of this.sockets) socket.destroy();
    this.server.close();
  }
}
