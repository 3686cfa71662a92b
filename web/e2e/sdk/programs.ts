import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { promisify } from "node:util";
import type { AppServer } from "../support/index.ts";

/** Runs a command to its end, with `folder` as its home, and returns what it printed. */
export async function run(folder: string, command: string, ...args: string[]): Promise<string> {
  const env = { HOME: folder, PATH: process.env.PATH, npm_config_update_notifier: "false" };
  try {
    return (await promisify(execFile)(command, args, { cwd: folder, env })).stdout;
  } catch (error) {
    throw new Error(`${command} failed: ${(error as { stdout?: string }).stdout}`, { cause: error });
  }
}

/** Starts a Node server that takes `PORT` and prints "Serving URL". */
export async function serveWithNode(
  folder: string,
  script: string,
  env: Record<string, string> = {},
): Promise<AppServer> {
  const options = { cwd: folder, env: { HOME: folder, PORT: "0", ...env } };
  const child = spawn(process.execPath, [script], { ...options, stdio: ["ignore", "pipe", "inherit"] });
  const ended = once(child, "close");
  for await (const line of createInterface(child.stdout)) {
    return { url: line.replace("Serving ", ""), stop: async () => void (child.kill() && (await ended)) };
  }
  throw new Error(`${script} did not start`);
}
