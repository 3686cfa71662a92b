import { randomBytes } from "node:crypto";
import { Postgres } from "../../instances/postgres.ts";
import { scriptedConfig, Server } from "../../support/server.ts";
import { program, type Store } from "./command.ts";
import { sum } from "./figures.ts";
import { BenchModel } from "./model.ts";
import { cpuMs, cpuMsWithChildren } from "./usage.ts";

export const STORE_NAMES: Record<Store, string> = { sqlite: "SQLite", postgres: "PostgreSQL with fsync on" };

export const NO_RATE_LIMITS = "[limits]\nrequests_per_minute = 1000000\nmessages_per_minute = 1000000\n";

export interface InstallationOptions {
  store: Store;
  instances?: number;
  /** More of `sidelight.toml`. It follows the agent's table, so it may begin with keys of that. */
  config?: string;
}

export interface CpuMs {
  /** Of all instances together. */
  server: number;
  postgres?: number;
  /** The model and the clients. */
  load: number;
}

export function postgresEnv({ url }: Postgres): Record<string, string> {
  return { SIDELIGHT_DATABASE_URL: url, SIDELIGHT_SECRET_KEY: randomBytes(32).toString("hex") };
}

/** Sidelight on an empty store, with the benchmarks' model. */
export class Installation {
  readonly servers: Server[] = [];

  private constructor(
    readonly model: BenchModel,
    private readonly postgres?: Postgres,
  ) {}

  /** It lasts as long as the task. */
  static async with<T>(options: InstallationOptions, task: (installation: Installation) => Promise<T>): Promise<T> {
    const model = await BenchModel.start();
    const installation = new Installation(model, options.store === "postgres" ? new Postgres("on") : undefined);
    try {
      await installation.start(options);
      return await task(installation);
    } catch (error) {
      for (const { log } of installation.servers) console.error(log.slice(-2_000));
      throw error;
    } finally {
      await Promise.all(installation.servers.map((server) => server.stop()));
      await installation.postgres?.stop();
      model.stop();
    }
  }

  /** Counts round the instances. */
  server(index = 0): Server {
    return this.servers[index % this.servers.length] as Server;
  }

  /** Afterwards, whatever an instance knows comes from the store. */
  async restart(): Promise<void> {
    await Promise.all(this.servers.map((server) => server.restart()));
  }

  async cpuDuring(task: () => Promise<unknown>): Promise<CpuMs> {
    const before = this.cpuSoFar();
    await task();
    const after = this.cpuSoFar();
    const postgres = this.postgres && after.postgres - before.postgres;
    return { server: after.server - before.server, postgres, load: after.load - before.load };
  }

  private cpuSoFar(): Required<CpuMs> {
    return {
      server: sum(this.servers.map(({ pid }) => cpuMs(pid))),
      postgres: this.postgres ? cpuMsWithChildren(this.postgres.pid) : 0,
      load: cpuMs(process.pid) + cpuMs(this.model.pid),
    };
  }

  private async start({ instances = 1, config = "" }: InstallationOptions): Promise<void> {
    await this.postgres?.create();
    const options = {
      config: `${scriptedConfig(this.model.url)}${config}\n${NO_RATE_LIMITS}`,
      env: this.postgres && postgresEnv(this.postgres),
      token: randomBytes(24).toString("hex"),
      program,
    };
    while (this.servers.length < instances) this.servers.push(await Server.start(options));
  }
}
