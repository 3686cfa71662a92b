import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { createInterface } from "node:readline";

const REPOSITORY = resolve(import.meta.dirname, "../../..");
const START_DEADLINE_MS = 60_000;

export function binaryPath(name: string): string {
  const path = resolve(REPOSITORY, process.env.CARGO_TARGET_DIR ?? "target", "debug", name);
  if (!existsSync(path))
    throw new Error(`${path} is missing. Run \`cargo build --workspace --bins --examples\` first.`);
  return path;
}

/** One of the workspace's debug binaries, running with only the environment that it is given. */
export class Program {
  private output = "";
  private readonly child: ChildProcessWithoutNullStreams;
  private readonly exited: Promise<void>;

  constructor(
    private readonly name: string,
    args: string[],
    options: { env: Record<string, string>; cwd?: string },
  ) {
    this.child = spawn(binaryPath(name), args, options);
    for (const stream of [this.child.stdout, this.child.stderr]) {
      stream.setEncoding("utf8").on("data", (text: string) => (this.output += text));
    }
    this.child.on("error", (error) => (this.output += String(error)));
    const killWithUs = (): void => void this.child.kill("SIGKILL");
    process.once("exit", killWithUs);
    this.exited = new Promise((done) =>
      this.child.once("close", () => {
        process.off("exit", killWithUs);
        done();
      }),
    );
  }

  get pid(): number | undefined {
    return this.child.pid;
  }

  /** Everything that it has written to stdout and stderr. */
  get log(): string {
    return this.output;
  }

  /** The first group of the first line of stdout that matches. */
  announced(pattern: RegExp): Promise<string> {
    return new Promise((found, failed) => {
      const deadline = setTimeout(() => this.child.kill("SIGKILL"), START_DEADLINE_MS);
      createInterface(this.child.stdout).on("line", (line) => {
        const value = pattern.exec(line)?.[1];
        if (value === undefined) return;
        clearTimeout(deadline);
        found(value);
      });
      void this.exited.then(() => {
        clearTimeout(deadline);
        failed(new Error(`${this.name} did not start:\n${this.output}`));
      });
    });
  }

  async end(signal: NodeJS.Signals): Promise<void> {
    this.child.kill(signal);
    await this.exited;
  }
}
