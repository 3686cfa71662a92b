import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Postgres } from "../instances/postgres.ts";
import { binaryPath } from "../support/process.ts";
import { scriptedConfig } from "../support/server.ts";
import { Archive } from "./archive.ts";
import { Device } from "./device.ts";
import { Disk } from "./disk.ts";
import { Effects } from "./effects.ts";
import { Links } from "./links.ts";
import { McpTools } from "./mcpTools.ts";
import { JobModel } from "./model.ts";
import { Rest } from "./rest.ts";
import { Subject } from "./subject.ts";
import { Witness } from "./witness.ts";

export interface WorldOptions {
  /** A plain folder cannot be filled, and needs no right to mount. */
  store: "disk" | "folder" | "postgres";
  release: boolean;
}

// The deadlines of calls and turns keep their defaults, which are longer than the test waits: they must not hide a hang.
const TABLES = `
[apps.plan]
name = "Plan"
url = "https://plan.example.com"

[policy]
allow = ["free.*", "guarded.open"]
ask = ["guarded.wait"]

[limits]
listed_tools = 100
attachments_per_message = 1_000
ask_seconds = 2
browser_step_seconds = 3
browser_wake_seconds = 3
lease_seconds = 2
drain_seconds = 1
message_chars = 20_000_000
requests_per_minute = 1_000_000
messages_per_minute = 1_000_000
`;

/** The server, its store, and everything that it talks to. */
export class World {
  readonly witness = new Witness();
  readonly effects = new Effects(this.witness);
  readonly links = new Links();
  readonly model = new JobModel(this.witness);
  readonly device = new Device(this);
  readonly subject: Subject;
  readonly rest: Rest;
  readonly archive: Archive;
  private readonly tools = new McpTools(this.effects);
  private names = 0;

  private constructor(
    private readonly folder: string,
    readonly store: Disk | Postgres | undefined,
    binary: string,
  ) {
    const files = ["--config", join(folder, "sidelight.toml"), "--data-dir", join(folder, "disk/data")];
    const serve = [binary, "serve", ...files, "--listen", "127.0.0.1:0", "--no-open"];
    const command = store instanceof Disk ? [...store.entrance, ...serve] : serve;
    const database = store instanceof Postgres && { SIDELIGHT_DATABASE_URL: store.url };
    const env = { HOME: join(folder, "home"), PATH: "/usr/bin:/bin", ...database };
    this.subject = new Subject(this.witness, { command, folder, env });
    this.rest = new Rest(this.subject, this.witness);
    this.archive = new Archive(this.rest, this.witness);
  }

  static async create({ store, release }: WorldOptions): Promise<World> {
    const binary = binaryPath(release ? "../release/sidelight" : "sidelight");
    const folder = realpathSync(mkdtempSync(join(tmpdir(), "sidelight-soak-")));
    if (store === "postgres") return new World(folder, new Postgres(), binary);
    return new World(folder, store === "disk" ? await Disk.mount(join(folder, "disk")) : undefined, binary);
  }

  async start(): Promise<void> {
    if (this.store instanceof Postgres) await this.store.create();
    const home = join(this.folder, "home");
    mkdirSync(home);
    const top = `find_agents = false\nfolders = [${JSON.stringify(home)}]`;
    const agent = `[agents.acp]\nkind = "acp"\ncommand = ${JSON.stringify(binaryPath("test-acp-agent"))}\nidle_seconds = 1`;
    const config = [scriptedConfig(await this.model.listen(), top), agent, await this.tools.listen(), TABLES];
    writeFileSync(join(this.folder, "sidelight.toml"), config.join("\n"));
    await this.subject.start();
  }

  newName(kind: string): string {
    return `${kind}-${++this.names}`;
  }

  async stop(): Promise<void> {
    this.witness.end();
    this.device.disconnect();
    await this.subject.dispose();
    this.model.stop();
    await this.tools.stop();
    if (this.store instanceof Postgres) await this.store.stop();
    else this.store?.unmount();
    rmSync(this.folder, { recursive: true, force: true, maxRetries: 5 });
  }
}
