import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { extname, join } from "node:path";
import { json } from "node:stream/consumers";

export interface SavedPage {
  name: string;
  path: string;
  /** The whole text of an element far down the page. */
  target: string;
  isLarge: boolean;
}

export interface Click {
  text: string;
  isTrusted: boolean;
  /** How far down the page it was, from 0 to 1. */
  depth: number;
}

const PYTHON = "/python3.11-doc/usr/share/doc/python3.11/html/library";
const POSTGRES = "/postgresql-doc-15/usr/share/doc/postgresql-doc-15/html";

export const PAGES: SavedPage[] = [
  { name: "Form, 14 fields", path: "/form.html", target: "Show delivery times", isLarge: false },
  { name: "Python json", path: `${PYTHON}/json.html`, target: "the errata for RFC 7159", isLarge: true },
  { name: "PostgreSQL SELECT", path: `${POSTGRES}/sql-select.html`, target: "Section 13.3.2", isLarge: true },
  { name: "PostgreSQL key words", path: `${POSTGRES}/sql-keywords-appendix.html`, target: "XMLTABLE", isLarge: true },
  { name: "Python stdtypes", path: `${PYTHON}/stdtypes.html`, target: "CVE-2020-10735", isLarge: true },
];

const FIELDS = ["First name", "Last name", "Email", "Phone", "Company", "Street", "Town", "Postcode", "Card number"];

const FORM = `<!doctype html><title>Delivery</title><style>label { display: block; margin: 2em }</style>
  <nav><a href="/">Shop</a> <a href="/basket">Basket</a></nav><main><h1>Delivery</h1><form>
  ${FIELDS.map((name) => `<label>${name} <input name="${name}"></label>`).join("")}
  <label>Country <select><option>France<option>Germany<option>Japan<option>Kenya</select></label>
  <label>Password <input type="password"></label>
  <label>Notes <textarea></textarea></label>
  <label><input type="checkbox"> Wrap it as a gift</label>
  <label><input type="checkbox" checked> Bill the same address</label>
  <button type="button">Show delivery times</button> <button>Place order</button></form></main>`;

// It keeps a click from following its link. It reports only as the page is left, so no tool has a request to wait for.
const WITNESS = `<script>{
  const clicks = [];
  addEventListener("click", (event) => {
    event.preventDefault();
    const depth = event.pageY / document.documentElement.scrollHeight;
    clicks.push({ text: event.target.textContent.replace(/\\s+/g, " ").trim(), isTrusted: event.isTrusted, depth });
  }, true);
  addEventListener("pagehide", () => navigator.sendBeacon("/clicks", JSON.stringify(clicks)));
}</script>`;

const TYPES: Record<string, string> = {
  ".css": "text/css",
  ".html": "text/html; charset=utf-8",
  ".js": "text/javascript",
  ".svg": "image/svg+xml",
};

export interface PageServer {
  url: string;
  /** The clicks of each page that has been left. */
  reports: Click[][];
  stop(): void;
}

/** `manuals` holds Debian's packages, unpacked. */
export async function servePages(manuals: string): Promise<PageServer> {
  const reports: Click[][] = [];
  async function bodyOf(path: string): Promise<string | Buffer> {
    if (path === "/blank.html") return "<!doctype html><title>Blank</title>";
    const file = path === "/form.html" ? FORM : await readFile(join(manuals, path));
    return extname(path) === ".html" ? file.toString() + WITNESS : file;
  }
  const http = createServer((request, response) => {
    const path = new URL(request.url ?? "", "http://localhost").pathname;
    if (path === "/clicks")
      return void json(request).then((clicks) => reports.push(clicks as Click[]) && response.end());
    bodyOf(path).then(
      (body) => response.writeHead(200, { "content-type": TYPES[extname(path)] ?? "image/png" }).end(body),
      () => response.writeHead(404).end(),
    );
  });
  await once(http.listen(0, "127.0.0.1"), "listening");
  const url = `http://127.0.0.1:${(http.address() as AddressInfo).port}`;
  return { url, reports, stop: () => http.close().closeAllConnections() };
}
