import { type ChildProcess, execFile, execFileSync, spawn, type SpawnOptions } from "node:child_process";
import { once } from "node:events";
import { chownSync, mkdtempSync, rmSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { until } from "../extension/calls.ts";

const NEEDS = join(import.meta.dirname, "../../../scripts/lib/needs.sh");

function output(program: string, ...args: string[]): string {
  return execFileSync(program, args, { encoding: "utf8" }).trim();
}

/** A PostgreSQL server that listens only on a socket in its own private folder. */
export class Postgres {
  // A socket's path must be short.
  private readonly folder = mkdtempSync("/tmp/sidelight-postgres.");
  readonly url = `postgres://sidelight@localhost/postgres?host=${this.folder}`;
  private readonly programs = output("bash", "-c", 'source "$0" && postgres_programs', NEEDS);
  private readonly options: SpawnOptions = { cwd: this.folder, env: { HOME: this.folder } };
  private child?: ChildProcess;
  private readonly quitWithUs = (): void => void this.child?.kill("SIGQUIT");

  constructor(private readonly fsync: "on" | "off" = "off") {}

  get pid(): number | undefined {
    return this.child?.pid;
  }

  async create(): Promise<void> {
    // PostgreSQL refuses to run as root.
    if (process.getuid?.() === 0) {
      const [uid, gid] = [Number(output("id", "-u", "nobody")), Number(output("id", "-g", "nobody"))];
      chownSync(this.folder, uid, gid);
      Object.assign(this.options, { uid, gid });
    }
    process.once("exit", this.quitWithUs);
    const args = "--pgdata data --username sidelight --auth trust --encoding UTF8 --no-locale --no-sync".split(" ");
    await promisify(execFile)(join(this.programs, "initdb"), args, this.options);
    await this.start();
  }

  async start(): Promise<void> {
    const args = ["-D", "data", "-k", this.folder, "-c", "listen_addresses=", "-c", `fsync=${this.fsync}`];
    const child = (this.child = spawn(join(this.programs, "postgres"), args, this.options));
    let log = "";
    child.stderr?.setEncoding("utf8").on("data", (text: string) => (log += text));
    await until("PostgreSQL to start", () => {
      if (child.exitCode !== null) throw new Error(`PostgreSQL did not start:\n${log}`);
      return log.includes("ready to accept connections");
    });
  }

  /** With no checkpoint, so that the next start has to recover. */
  async halt(): Promise<void> {
    if (this.child?.kill("SIGQUIT")) await once(this.child, "exit");
  }

  async stop(): Promise<void> {
    await this.halt();
    process.off("exit", this.quitWithUs);
    rmSync(this.folder, { recursive: true, force: true });
  }
}
