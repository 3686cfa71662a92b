import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { chmodSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import type { IncomingMessage } from "node:http";
import { request } from "node:https";
import { type AddressInfo, createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { until } from "../extension/calls.ts";
import { Authority } from "../support/authority.ts";
import type { Server } from "../support/server.ts";

const RECIPE = join(import.meta.dirname, "../../../deploy/nginx.conf");
const CHAT_HOST = "chat.company.test";
export const SANDBOX_DOMAIN = "frames.sandbox.test";

/** A line of the recipe's access log. A socket has one once it has closed. */
export interface Passage {
  host: string;
  method: string;
  path: string;
  status: string;
  upstream: string;
}

export type Upstreams = [Server, Server];

export function addressOf(server: Server): string {
  return new URL(server.url).host;
}

async function freePort(): Promise<number> {
  const server = createServer();
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = server.address() as AddressInfo;
  await once(server.close(), "close");
  return port;
}

/** nginx on `deploy/nginx.conf`, in which only addresses, paths and names are changed. */
export class Nginx {
  private readonly folder = mkdtempSync(join(tmpdir(), "sidelight-nginx-"));
  private readonly authority = new Authority();
  private child?: ChildProcess;
  private errors = "";
  private readonly endWithUs = (): void => void this.child?.kill("SIGTERM");

  private constructor(private readonly port: number) {
    this.authority.issue("chat", [CHAT_HOST]);
    this.authority.issue("frames", [`*.${SANDBOX_DOMAIN}`]);
    // Under root, the worker is another user, and keeps large bodies here.
    chmodSync(this.folder, 0o711);
    process.once("exit", this.endWithUs);
  }

  /** Its URL is known from now on, and `restart` starts it. */
  static async prepare(): Promise<Nginx> {
    return new Nginx(await freePort());
  }

  /** With no trailing slash. */
  get url(): string {
    return `https://${CHAT_HOST}:${this.port}`;
  }

  get chromiumFlags(): string[] {
    const rules = "MAP *.test 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1";
    return [`--host-resolver-rules=${rules}`, this.authority.chromiumFlag];
  }

  /** Since the last `restart`. */
  get passages(): Passage[] {
    const lines = readFileSync(join(this.folder, "sidelight.log"), "utf8").split("\n").slice(0, -1);
    return lines.map((line) => JSON.parse(line) as Passage);
  }

  /** Closes every connection. */
  async restart(upstreams: Upstreams): Promise<void> {
    await this.halt();
    this.configure(upstreams);
    writeFileSync(join(this.folder, "sidelight.log"), "");
    const env = { PATH: `${process.env.PATH}:/usr/sbin` };
    this.child = spawn("nginx", ["-p", this.folder, "-c", "nginx.conf", "-e", "stderr"], { env });
    this.child.stderr?.setEncoding("utf8").on("data", (text: string) => (this.errors += text));
    await this.says("start worker process");
  }

  /** Open sockets stay on the instance that they are on. */
  async reload(upstreams: Upstreams): Promise<void> {
    this.configure(upstreams);
    this.child?.kill("SIGHUP");
    await this.says("gracefully shutting down");
  }

  /** A POST if there is a body. It resolves when the response begins. */
  request(path: string, token: string, body?: object): Promise<IncomingMessage> {
    const headers = {
      host: new URL(this.url).host,
      authorization: `Bearer ${token}`,
      "content-type": "application/json",
    };
    const options = { method: body ? "POST" : "GET", headers, ca: readFileSync(this.authority.file), agent: false };
    return new Promise((answered, failed) => {
      request(`https://127.0.0.1:${this.port}${path}`, options, answered).on("error", failed).end(JSON.stringify(body));
    });
  }

  async stop(): Promise<void> {
    await this.halt();
    process.off("exit", this.endWithUs);
    this.authority.remove();
    rmSync(this.folder, { recursive: true, force: true });
  }

  private async halt(): Promise<void> {
    if (this.child?.kill("SIGTERM")) await once(this.child, "exit");
  }

  private async says(words: string): Promise<void> {
    this.errors = "";
    await until(`nginx to say "${words}"`, () => {
      if (this.errors.includes("[emerg]")) throw new Error(this.errors);
      return this.errors.includes(words);
    });
  }

  private configure([first, second]: Upstreams): void {
    const changes = {
      "127.0.0.1:7410": addressOf(first),
      "127.0.0.1:7411": addressOf(second),
      "listen 80": `listen unix:${this.folder}/plain`,
      "listen 443": `listen 127.0.0.1:${this.port}`,
      "chat.example.com": CHAT_HOST,
      "frames.example.net": SANDBOX_DOMAIN,
      "/etc/sidelight/tls": this.authority.folder,
      "/var/log/nginx": this.folder,
    };
    let recipe = readFileSync(RECIPE, "utf8");
    for (const [from, to] of Object.entries(changes)) {
      if (!recipe.includes(from)) throw new Error(`The recipe no longer has "${from}".`);
      recipe = recipe.replaceAll(from, to);
    }
    const paths = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"].map((kind) => `${kind}_temp_path ${kind};`);
    const main = "daemon off; pid nginx.pid; error_log stderr notice; events {}";
    writeFileSync(join(this.folder, "nginx.conf"), `${main} http { access_log off; ${paths.join(" ")}\n${recipe} }`);
  }
}
