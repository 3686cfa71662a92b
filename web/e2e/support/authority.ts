import { execFileSync } from "node:child_process";
import { createHash, X509Certificate } from "node:crypto";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

/** A certificate authority that nothing trusts unless it is told to. */
export class Authority {
  readonly folder = mkdtempSync(join(tmpdir(), "sidelight-ca-"));
  /** Its own certificate. */
  readonly file = join(this.folder, "ca.crt");
  private readonly keyHashes: string[] = [];

  constructor() {
    this.certify("ca", ["-addext", "basicConstraints=critical,CA:TRUE"]);
  }

  /** Writes `NAME.crt` and `NAME.key` in the folder, and returns their contents. */
  issue(name: string, hosts: string[]): { cert: Buffer; key: Buffer } {
    const names = `subjectAltName=${hosts.map((host) => `DNS:${host}`).join(",")}`;
    this.certify(name, ["-CA", "ca.crt", "-CAkey", "ca.key", "-addext", names]);
    const cert = readFileSync(join(this.folder, `${name}.crt`));
    const publicKey = new X509Certificate(cert).publicKey.export({ type: "spki", format: "der" });
    this.keyHashes.push(createHash("sha256").update(publicKey).digest("base64"));
    return { cert, key: readFileSync(join(this.folder, `${name}.key`)) };
  }

  /** Has Chromium accept the certificates issued so far, and no others. */
  get chromiumFlag(): string {
    return `--ignore-certificate-errors-spki-list=${this.keyHashes.join(",")}`;
  }

  remove(): void {
    rmSync(this.folder, { recursive: true, force: true });
  }

  private certify(name: string, more: string[]): void {
    const key = ["-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-noenc", "-keyout", `${name}.key`];
    // The system's configuration would make every certificate an authority.
    const request = ["req", "-config", "/dev/null", "-x509", "-days", "2", "-subj", `/CN=Test ${name}`];
    execFileSync("openssl", [...request, ...key, ...more, "-out", `${name}.crt`], { cwd: this.folder, stdio: "pipe" });
  }
}
