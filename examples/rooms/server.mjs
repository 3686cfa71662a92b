// A mini app's backend. It has no sign-in of its own: it believes the tokens that Sidelight signs for it.

import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { createRemoteJWKSet, jwtVerify } from "jose";
import { book, cancel, dayFor, Refusal } from "./bookings.mjs";

/** @import { IncomingMessage, ServerResponse } from "node:http" */

const MAX_BODY_CHARS = 10_000;
const FILES = new Map([
  ["/", ["index.html", "text/html"]],
  ["/app.js", ["app.js", "text/javascript"]],
  ["/style.css", ["style.css", "text/css"]],
]);

const sidelight = (process.env.SIDELIGHT_URL ?? "http://127.0.0.1:7410").replace(/\/$/, "");
const keys = createRemoteJWKSet(new URL(`${sidelight}/.well-known/jwks.json`));

const server = createServer().listen(Number(process.env.PORT ?? 5175), "127.0.0.1");
await once(server, "listening");
const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
const origin = process.env.APP_ORIGIN ?? `http://rooms.localhost:${port}`;

/** @param {IncomingMessage} request */
async function whoIs(request) {
  const token = request.headers.authorization?.replace(/^Bearer /, "") ?? "";
  try {
    // The same keys sign for every app, so only the audience keeps another app's token out.
    const { payload } = await jwtVerify(token, keys, { issuer: sidelight, audience: origin, algorithms: ["ES256"] });
    return { id: String(payload.sub), name: String(payload.name || payload.email || payload.sub) };
  } catch (error) {
    throw new Refusal(401, `The token was refused: ${/** @type {Error} */ (error).message}`);
  }
}

/** @param {IncomingMessage} request */
async function bodyOf(request) {
  let text = "";
  for await (const chunk of request.setEncoding("utf8")) {
    if ((text += chunk).length > MAX_BODY_CHARS) throw new Refusal(413, "The body is too long.");
  }
  try {
    return JSON.parse(text) ?? {};
  } catch {
    throw new Refusal(400, "The body is not JSON.");
  }
}

/** @param {IncomingMessage} request @param {ServerResponse} response */
async function route(request, response) {
  const [path] = (request.url ?? "/").split("?");
  const [name, type] = FILES.get(path) ?? [];
  if (name) {
    const text = await readFile(new URL(`public/${name}`, import.meta.url), "utf8");
    response.writeHead(200, { "content-type": `${type}; charset=utf-8` });
    return response.end(text.replace("{{SIDELIGHT_URL}}", sidelight));
  }

  const match = /^\/api\/bookings(?:\/(\w+))?$/.exec(path);
  if (!match) throw new Refusal(404, "There is nothing here.");
  const person = await whoIs(request);
  if (request.method === "POST") book(person, await bodyOf(request));
  if (request.method === "DELETE") cancel(person, match[1]);
  return response.writeHead(200, { "content-type": "application/json" }).end(JSON.stringify(dayFor(person)));
}

server.on("request", (request, response) => {
  route(request, response).catch((error) => {
    if (!(error instanceof Refusal)) console.error(error);
    const { status, message } = error instanceof Refusal ? error : { status: 500, message: "The server failed." };
    response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify({ message }));
  });
});
console.log(`Serving ${origin}`);
