import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { mkdir, open, rm } from "node:fs/promises";
import { text } from "node:stream/consumers";

const MEBIBYTES = 192;
const IS_ROOT = process.getuid?.() === 0;
/** `cat` keeps the namespace until its input closes, so the mount ends with us however we end. */
const HOLD = `mount -t tmpfs -o size=${MEBIBYTES}m tmpfs "$0" && echo mounted && exec cat`;

/** A small tmpfs in a private mount namespace. */
export class SmallDisk {
  private constructor(
    private readonly holder: ChildProcessWithoutNullStreams,
    private readonly folder: string,
  ) {}

  static async mount(folder: string): Promise<SmallDisk> {
    await mkdir(folder);
    const args = [...(IS_ROOT ? [] : ["--map-root-user"]), "--mount", "sh", "-c", HOLD, folder];
    const holder = spawn("unshare", args, { env: { PATH: process.env.PATH } });
    await new Promise((mounted, failed) => {
      const fail = (why: unknown): void =>
        failed(new Error(`A full disk needs Linux, \`unshare\` and the right to make a mount namespace: ${why}`));
      holder.once("error", fail).stdout.once("data", mounted);
      text(holder.stderr).then(fail, fail);
    });
    return new SmallDisk(holder, folder);
  }

  /** Put before a command, it lets that see the disk. The command keeps the process id. */
  get entrance(): string[] {
    const user = IS_ROOT ? [] : ["--user", "--preserve-credentials"];
    return ["nsenter", `--target=${this.holder.pid}`, ...user, "--mount", "--"];
  }

  /** The disk's folder, as it is reached from outside the namespace. */
  get path(): string {
    return `/proc/${this.holder.pid}/root${this.folder}`;
  }

  /** Takes whatever space is left. */
  async fill(): Promise<void> {
    const [ballast, block] = [await open(`${this.path}/ballast`, "a"), Buffer.alloc(4 << 20)];
    try {
      for (;;) await ballast.write(block);
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== "ENOSPC") throw error;
    } finally {
      await ballast.close();
    }
  }

  free(): Promise<void> {
    return rm(`${this.path}/ballast`);
  }

  unmount(): void {
    this.holder.stdin.end();
  }
}
