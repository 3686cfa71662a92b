import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { binaryPath, Program } from "./process.ts";

/** Tools and resources for the test MCP server. `crates/testkit/src/mcp.rs` describes them, and its flags. */
export interface McpFixture {
  tools?: object[];
  resources?: object[];
}

/** Sets up `test-mcp-server`s, and clears up after them. */
export class McpServers {
  private readonly folder = mkdtempSync(join(tmpdir(), "sidelight-mcp-"));
  private readonly programs: Program[] = [];

  /** An entry as other programs' files have it. With a fixture, the server lists nothing else. */
  entry(name: string, flags: string[] = [], fixture?: McpFixture): { command: string; args: string[] } {
    const own = fixture ? ["--only-fixture", "--fixture", this.file(`${name}.fixture.json`, fixture)] : [];
    return { command: binaryPath("test-mcp-server"), args: [...flags, ...own] };
  }

  /** The same as a table of `sidelight.toml`. */
  table(name: string, flags: string[] = [], fixture?: McpFixture): string {
    const { command, args } = this.entry(name, flags, fixture);
    return `[mcp.${name}]\ncommand = ${JSON.stringify(command)}\nargs = ${JSON.stringify(args)}\n`;
  }

  /** Writes JSON, and returns the file's path. */
  file(name: string, content: object): string {
    const path = join(this.folder, name);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, JSON.stringify(content));
    return path;
  }

  /** Starts one on HTTP, and returns its URL. */
  remote(...flags: string[]): Promise<string> {
    const program = new Program("test-mcp-server", ["--http", ...flags], { env: {} });
    this.programs.push(program);
    return program.announced(/(http:\/\/\S+)/);
  }

  async stop(): Promise<void> {
    await Promise.all(this.programs.map((program) => program.end("SIGKILL")));
    rmSync(this.folder, { recursive: true, force: true });
  }
}

/** A fixture's resource: an app that shakes hands, and whose script can `await call(TOOL)`. */
export function smallApp(uri: string, body: string): object {
  const script = `
    const waiting = [];
    const post = (message) => parent.postMessage({ jsonrpc: "2.0", ...message }, "*");
    const request = (method, params) => new Promise((done) => post({ id: waiting.push(done), method, params }));
    const call = (name) => request("tools/call", { name, arguments: {} });
    addEventListener("message", ({ data }) => data.method || waiting[data.id - 1]?.(data.result ?? data.error));
    const hello = { protocolVersion: "2026-01-26", appInfo: { name: "small", version: "1" }, appCapabilities: {} };
    request("ui/initialize", hello).then(() => {
      post({ method: "ui/notifications/initialized", params: {} });
      post({ method: "ui/notifications/size-changed", params: { height: 120 } });
    });`;
  return { uri, mimeType: "text/html;profile=mcp-app", text: `<!doctype html><script>${script}</script>${body}` };
}
