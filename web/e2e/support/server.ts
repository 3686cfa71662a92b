import { randomBytes } from "node:crypto";
import { mkdir, mkdtemp, rename, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { type Listener, startListener } from "./listener.ts";
import { Program } from "./process.ts";

export interface ServerOptions {
  /** The text of `sidelight.toml`. */
  config: string;
  /** Added to an otherwise empty environment. `OLLAMA_HOST` defaults to a server that is not Ollama. */
  env?: Record<string, string>;
  /** A binary, relative to `target/debug`, to run in place of `sidelight`. */
  program?: string;
  /** The owner's token, for instances that must share one. */
  token?: string;
}

/** The configuration of one agent, `test`, on the scripted model. `topLevel` goes before any table. */
export function scriptedConfig(modelUrl: string, topLevel = ""): string {
  return `default_agent = "test"
auto_title = false
${topLevel}

[agents.test]
kind = "openai-compatible"
base_url = "${modelUrl}/v1"
model = "scripted"
`;
}

/** `sidelight serve` in a scratch folder. It keeps its port and its data across restarts. */
export class Server {
  readonly token: string;
  private port = 0;
  private program?: Program;

  private constructor(
    private readonly folder: string,
    private readonly notOllama: Listener,
    private options: ServerOptions,
  ) {
    this.token = options.token ?? randomBytes(24).toString("hex");
  }

  static async start(options: ServerOptions): Promise<Server> {
    const server = new Server(await mkdtemp(join(tmpdir(), "sidelight-e2e-")), await startListener(), options);
    try {
      await server.restart();
    } catch (error) {
      await server.stop();
      throw error;
    }
    return server;
  }

  /** With no trailing slash. */
  get url(): string {
    return `http://127.0.0.1:${this.port}`;
  }

  get dataFolder(): string {
    return join(this.folder, "data");
  }

  get pid(): number | undefined {
    return this.program?.pid;
  }

  get log(): string {
    return this.program?.log ?? "";
  }

  /** Calls the REST API as the owner, and throws unless it succeeds. */
  async api<T = unknown>(method: string, path: string, body?: unknown): Promise<T> {
    const response = await fetch(this.url + path, {
      method,
      headers: { authorization: `Bearer ${this.token}`, "content-type": "application/json" },
      body: body === undefined ? undefined : JSON.stringify(body),
    });
    const text = await response.text();
    if (!response.ok) throw new Error(`${method} ${path}: ${response.status} ${text}`);
    return (text === "" ? undefined : JSON.parse(text)) as T;
  }

  /** `kill -9`. `restart` brings it back. */
  async kill(): Promise<void> {
    await this.program?.end("SIGKILL");
  }

  /** Stops it in good order if it is running, then starts it with these changes. */
  async restart(changes: Partial<ServerOptions> = {}): Promise<void> {
    await this.program?.end("SIGTERM");
    this.options = { ...this.options, ...changes };
    const home = join(this.folder, "home");
    const config = join(this.folder, "sidelight.toml");
    await mkdir(home, { recursive: true });
    await writeFile(config, this.options.config);

    const data = this.dataFolder;
    const args = ["serve", "--config", config, "--data-dir", data, "--listen", `127.0.0.1:${this.port}`, "--no-open"];
    const env = { HOME: home, SIDELIGHT_TOKEN: this.token, OLLAMA_HOST: this.notOllama.url, ...this.options.env };
    this.program = new Program(this.options.program ?? "sidelight", args, { env, cwd: this.folder });
    this.port = Number(await this.program.announced(/Listening on http:\/\/127\.0\.0\.1:(\d+)/));
  }

  /** Changes the configuration file under the running server, in one step. */
  async rewriteConfig(config: string): Promise<void> {
    this.options = { ...this.options, config };
    const path = join(this.folder, "sidelight.toml");
    await writeFile(`${path}.new`, config);
    await rename(`${path}.new`, path);
  }

  /** Ends it for good, and removes its data. */
  async stop(): Promise<void> {
    await this.kill();
    await this.notOllama.stop();
    await rm(this.folder, { recursive: true, force: true });
  }
}
