// Fails if a crate or package that is shipped has a licence that is not listed here. With a path, it also writes their notices there.

import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import satisfies from "spdx-satisfies";

const PERMISSIVE = "0BSD Apache-2.0 BSD-2-Clause BSD-3-Clause ISC MIT MIT-0 Unicode-3.0 Zlib".split(" ");
/** Each asks more than a notice, and so is accepted for one dependency, which is used unchanged. */
const EXCEPTIONS: Record<string, string> = {
  "@fontsource-variable/inter": "OFL-1.1",
  "option-ext": "MPL-2.0",
  "webpki-root-certs": "CDLA-Permissive-2.0",
  "webpki-roots": "CDLA-Permissive-2.0",
};
const WEB = join(import.meta.dirname, "..");

interface Dependency {
  name: string;
  version: string;
  license?: string | null;
  folder: string;
  home: string;
}

function cargo(...args: string[]): string {
  return execFileSync("cargo", [...args, "--locked"], { cwd: join(WEB, ".."), encoding: "utf8", maxBuffer: 2 ** 28 });
}

function crates(): Dependency[] {
  type Crate = Dependency & { source: string | null; manifest_path: string };
  const { packages } = JSON.parse(cargo("metadata", "--format-version=1")) as { packages: Crate[] };
  const tree = cargo("tree", "--package=sidelight", "--edges=normal", "--target=all", "--prefix=none");
  const shipped = new Set(tree.split("\n").map((line) => line.split(" ", 2).join(" ")));
  return packages
    .filter(({ name, version, source }) => source !== null && shipped.has(`${name} v${version}`))
    .map((crate) => ({
      ...crate,
      // Older crates write "MIT/Apache-2.0".
      license: crate.license?.replaceAll(/ ?\/ ?/g, " OR "),
      folder: dirname(crate.manifest_path),
      home: `crate ${crate.name}`,
    }));
}

function npmPackages(): Dependency[] {
  type Locked = Pick<Dependency, "version" | "license"> & { dev?: boolean; link?: boolean };
  const lock = JSON.parse(readFileSync(join(WEB, "package-lock.json"), "utf8")) as { packages: Record<string, Locked> };
  return Object.entries(lock.packages)
    .filter(([path, { dev, link }]) => path.includes("node_modules/") && !dev && !link)
    .map(([path, locked]) => {
      const name = path.replace(/.*node_modules\//, "");
      return { ...locked, name, folder: join(WEB, path), home: `npm package ${name}` };
    });
}

function isAccepted({ name, license }: Dependency): boolean {
  try {
    return license === EXCEPTIONS[name] ? Boolean(license) : satisfies(license ?? "", PERMISSIVE);
  } catch {
    // It is missing, or no SPDX expression.
    return false;
  }
}

function notice({ home, version, license, folder }: Dependency): string {
  const files = readdirSync(folder, { withFileTypes: true });
  const texts = files
    .filter((file) => file.isFile() && /^(licen[cs]e|copying|copyright|notice)/i.test(file.name))
    .map((file) => readFileSync(join(folder, file.name), "utf8").trim());
  return [`${"=".repeat(80)}\n${home} ${version}: ${license}`, ...texts].join("\n\n");
}

const all = [...crates(), ...npmPackages()];
const refused = all.filter((dependency) => !isAccepted(dependency));
for (const { home, license } of refused) console.error(`${home}: ${license ?? "no licence"} is not accepted`);
if (refused.length > 0) process.exit(1);
console.log(`The licences of ${all.length} dependencies are accepted.`);
if (process.argv[2]) writeFileSync(process.argv[2], `${all.map(notice).join("\n\n")}\n`);
