import { type ChildProcess, spawn } from "node:child_process";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { descendants, isRunning, kill, type Process, workingIn } from "./processes.ts";
import type { Witness } from "./witness.ts";

/** Two MCP servers, and the agents of the threads in use or just used, each with its watcher and its own child. */
const MOST_CHILDREN = 80;
/** A child gets a second to leave by itself. */
const ORPHAN_MS = 20_000;

export interface SubjectOptions {
  /** All of `sidelight serve`. */
  command: string[];
  folder: string;
  env: Record<string, string>;
}

/** The server under test, through all its lives. Each life has a new port, so no client ever meets a stranger's. */
export class Subject {
  readonly token = randomBytes(24).toString("hex");
  /** Absent while it does not serve. */
  url?: string;
  private child?: ChildProcess;
  private mayExit = false;
  private orphans: { process: Process; since: number }[] = [];
  private readonly killWithUs = (): void => void this.child?.kill("SIGKILL");

  constructor(
    private readonly witness: Witness,
    private readonly options: SubjectOptions,
  ) {
    process.once("exit", this.killWithUs);
  }

  get pid(): number {
    if (this.child?.pid === undefined) throw new Error("The server is not running.");
    return this.child.pid;
  }

  get isRunning(): boolean {
    return this.child !== undefined;
  }

  /** Does not wait for it. With `mayRefuse`, it can exit instead of serving. */
  launch(mayRefuse = false): void {
    const { command, folder, env } = this.options;
    const [program = "", ...args] = command;
    const child = spawn(program, args, { cwd: folder, env: { ...env, SIDELIGHT_TOKEN: this.token } });
    [this.child, this.mayExit] = [child, mayRefuse];
    createInterface(child.stdout).on("line", (line) => {
      const url = /Listening on (http:\/\/127\.0\.0\.1:\d+)/.exec(line)?.[1];
      if (!url || child.killed) return;
      [this.url, this.mayExit] = [url, false];
      this.witness.recovered();
    });
    createInterface(child.stderr).on("line", (line) => {
      this.witness.log.push(line);
      if (line.includes("panicked at")) this.witness.violated("crash", line);
    });
    child.once("error", (error) => this.witness.abandon("crash", `the server did not start: ${error.message}`));
    child.once("close", (code, signal) => {
      this.child = this.url = undefined;
      if (this.mayExit) return;
      this.witness.abandon("crash", `the server exited by itself (${signal ?? code}): ${this.witness.log.at(-1)}`);
    });
  }

  serving(): Promise<string> {
    return this.witness.until(
      () => "the server to listen",
      () => this.url,
    );
  }

  async start(): Promise<void> {
    this.launch();
    await this.serving();
  }

  async end(signal: "SIGKILL" | "SIGTERM"): Promise<void> {
    if (!this.child) return;
    const [children, closed] = [this.children(), once(this.child, "close")];
    this.mayExit = true;
    this.child.kill(signal);
    this.url = undefined;
    const [code, by] = (await this.witness.within(`the server to end on ${signal}`, closed)) as unknown[];
    if (signal === "SIGTERM" && code !== 0)
      this.witness.violated("crash", `SIGTERM ended the server with ${by ?? code}`);
    this.orphans.push(...children.map((process) => ({ process, since: Date.now() })));
  }

  children(): Process[] {
    const children = descendants(this.pid);
    if (children.length > MOST_CHILDREN) this.witness.violated("leak", `the server has ${children.length} descendants`);
    return children;
  }

  /** Returns how many children of earlier lives are still within their time. */
  checkOrphans(): number {
    this.orphans = this.orphans.filter(({ process, since }) => {
      if (!isRunning(process)) return false;
      if (Date.now() < since + ORPHAN_MS) return true;
      this.witness.violated("leak", `${process.program} (${process.pid}) outlived its server`);
      kill(process);
      return false;
    });
    return this.orphans.length;
  }

  /** Kills it, and waits until nothing that any of its lives started is left. */
  async endForGood(): Promise<void> {
    await this.end("SIGKILL");
    const left = (): string[] => workingIn(this.options.folder).map(({ program, pid }) => `${program} (${pid})`);
    await this.witness.until(
      () => `the end of ${left().join(", ")}`,
      () => this.checkOrphans() === 0 && left().length === 0,
      "leak",
    );
  }

  /** Ends what a run that was abandoned has left. */
  async dispose(): Promise<void> {
    process.off("exit", this.killWithUs);
    this.mayExit = true;
    if (this.child?.kill("SIGKILL")) await once(this.child, "close");
    for (const orphan of this.orphans) kill(orphan.process);
  }
}
