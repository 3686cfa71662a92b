import { type ChildProcessWithoutNullStreams, execFile, spawn } from "node:child_process";
import { mkdir, open, rm, statfs } from "node:fs/promises";
import { text } from "node:stream/consumers";
import { promisify } from "node:util";

/** Only what is used takes memory. */
const SIZE = "4g";
const BALLAST_BYTES = 32 << 20;
const IS_ROOT = process.getuid?.() === 0;
/** `cat` keeps the namespace until its input closes, so the mount ends with us however we end. */
const HOLD = `mount -t tmpfs -o size=${SIZE} tmpfs "$0" && echo mounted && exec cat`;

/** A tmpfs in a private mount namespace. */
export class Disk {
  private constructor(
    private readonly holder: ChildProcessWithoutNullStreams,
    private readonly folder: string,
  ) {}

  static async mount(folder: string): Promise<Disk> {
    await mkdir(folder);
    const args = [...(IS_ROOT ? [] : ["--map-root-user"]), "--mount", "sh", "-c", HOLD, folder];
    const holder = spawn("unshare", args, { env: { PATH: process.env.PATH } });
    await new Promise((mounted, failed) => {
      const fail = (why: unknown): void =>
        failed(new Error(`A full disk needs Linux, \`unshare\` and the right to make a mount namespace: ${why}`));
      holder.once("error", fail).stdout.once("data", mounted);
      text(holder.stderr).then(fail, fail);
    });
    return new Disk(holder, folder);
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

  /** Shrinks the disk to little more than it holds, and takes the rest. */
  async fill(): Promise<void> {
    const { blocks, bfree, bsize } = await statfs(this.path);
    await this.resize(String((blocks - bfree) * bsize + BALLAST_BYTES));
    const [ballast, block] = [await open(`${this.path}/ballast`, "a"), Buffer.alloc(4 << 20)];
    try {
      for (;;) await ballast.write(block);
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== "ENOSPC") throw error;
    } finally {
      await ballast.close();
    }
  }

  async free(): Promise<void> {
    await rm(`${this.path}/ballast`);
    await this.resize(SIZE);
  }

  unmount(): void {
    this.holder.stdin.end();
  }

  private async resize(size: string): Promise<void> {
    // Options that `mount` would read back, such as the owner's id, mean nothing inside a user namespace.
    const remount = ["mount", "--options-mode=ignore", "-o", `remount,size=${size}`, this.folder];
    const [program = "", ...args] = [...this.entrance, ...remount];
    await promisify(execFile)(program, args, { env: { PATH: process.env.PATH } });
  }
}
