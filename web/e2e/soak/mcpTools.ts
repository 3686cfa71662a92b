import { once } from "node:events";
import { type AddressInfo, createServer, type Socket } from "node:net";
import { createInterface } from "node:readline";
import { McpServers, smallApp } from "../support/mcp.ts";
import type { Effects } from "./effects.ts";

const APP = "ui://soak/app";
const FIXTURE = {
  tools: [{ name: "open", inputSchema: { type: "object" }, _meta: { ui: { resourceUri: APP } } }],
  resources: [smallApp(APP, "<p>An app")],
};

/**
 * Two `test-mcp-server`s, `free` and `guarded`, which the server runs on stdio. A call of `wait {gate}` is a side
 * effect: the process reports it on its control connection, and answers when it is told to there.
 */
export class McpTools {
  private readonly servers = new McpServers();
  private readonly control = createServer((link) => this.hear(link));

  constructor(private readonly effects: Effects) {}

  /** Returns their tables for `sidelight.toml`. */
  async listen(): Promise<string> {
    await once(this.control.listen(0, "127.0.0.1"), "listening");
    const address = `127.0.0.1:${(this.control.address() as AddressInfo).port}`;
    const flags = ["--control", address, "--fixture", this.servers.file("app.json", FIXTURE)];
    return this.servers.table("free", flags) + this.servers.table("guarded", flags);
  }

  stop(): Promise<void> {
    this.control.close();
    return this.servers.stop();
  }

  private hear(link: Socket): void {
    // A process that is killed resets its connection.
    const lines = createInterface(link.setNoDelay().unref()).on("error", () => undefined);
    link.on("error", () => undefined);
    lines.on("line", (line) => {
      // A kill can also cut its last line short.
      if (!line.includes('"waiting"') || !line.endsWith("}")) return;
      const { event, gate } = JSON.parse(line) as { event: string; gate: string };
      if (event === "waiting") this.effects.happen(gate, () => link.write(`${gate}\n`));
    });
  }
}
