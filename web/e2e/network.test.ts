import { spawnSync } from "node:child_process";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { createServer, request, type RequestListener, type Server as HttpServer } from "node:http";
import { createServer as createTlsServer } from "node:https";
import { type AddressInfo, connect } from "node:net";
import { join } from "node:path";
import { pipeline } from "node:stream";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import type { ConnectionList } from "../client/src/generated/protocol.ts";
import { outline } from "./agents/conversation.ts";
import { newThread, readThread, until } from "./extension/calls.ts";
import { Authority } from "./support/authority.ts";
import { McpServers, Model, scriptedConfig, Server } from "./support/index.ts";

const [MODEL_HOST, MCP_HOST] = ["model.vendor.test", "mcp.company.test"];

const authority = new Authority();
const mcp = new McpServers();
// Loopback is never proxied, so the servers need other names. nss_wrapper resolves those without DNS.
const ownHosts = { LD_PRELOAD: "libnss_wrapper.so", NSS_WRAPPER_HOSTS: join(authority.folder, "hosts") };
const listeners: HttpServer[] = [];
/** The host and the credential of each CONNECT. */
const tunnels: string[] = [];
let model: Model;
let tlsPort: number;
let proxyPort: number;

async function listen(server: HttpServer): Promise<number> {
  listeners.push(server);
  await once(server.listen(0, "127.0.0.1"), "listening");
  return (server.address() as AddressInfo).port;
}

beforeAll(async () => {
  writeFileSync(ownHosts.NSS_WRAPPER_HOSTS, `127.0.0.1 ${MODEL_HOST}\n127.0.0.1 ${MCP_HOST}\n`);
  expect(String(spawnSync("/bin/true", { env: ownHosts }).stderr), "These tests need libnss-wrapper").toBe("");
  model = await Model.start();
  const mcpUrl = await mcp.remote();

  const passOn: RequestListener = (incoming, outgoing) => {
    const { url = "", method, headers } = incoming;
    const target = new URL(url, headers.host?.startsWith(MCP_HOST) ? mcpUrl : model.url);
    const onward = request(target, { method, headers, agent: false }, (answer) => {
      outgoing.writeHead(answer.statusCode ?? 502, answer.headers).flushHeaders();
      pipeline(answer, outgoing, () => {});
    });
    incoming.pipe(onward).on("error", () => outgoing.destroy());
  };
  tlsPort = await listen(createTlsServer(authority.issue("servers", [MODEL_HOST, MCP_HOST]), passOn));
  proxyPort = await listen(
    createServer().on("connect", ({ url = "", headers }, client) => {
      tunnels.push(`${url.split(":")[0]} as ${atob(headers["proxy-authorization"]?.split(" ")[1] ?? "")}`);
      client.write("HTTP/1.1 200 OK\r\n\r\n");
      pipeline(client, connect(tlsPort, "127.0.0.1"), client, () => {});
    }),
  );
});
afterAll(async () => {
  await Promise.all([model?.stop(), mcp.stop()]);
  for (const listener of listeners) listener.close();
  authority.remove();
});

/** Starts a server with these variables, and runs one turn once the MCP server has connected or failed. */
async function runTurn(env: Record<string, string>) {
  tunnels.length = 0;
  const tools = `[mcp.tools]\nurl = "https://${MCP_HOST}:${tlsPort}/mcp"\ntrusted = true`;
  const config = `${scriptedConfig(`https://${MODEL_HOST}:${tlsPort}`)}\n${tools}`;
  const server = await Server.start({ config, env: { ...ownHosts, ...env } });
  onTestFinished(() => server.stop());
  const connection = await until("the MCP server", async () => {
    const { connections } = await server.api<ConnectionList>("GET", "/api/connections");
    return connections.find(({ state, error }) => state === "ready" || error);
  });
  const thread = await newThread({ server });
  await server.api("POST", `/api/threads/${thread}/messages`, { text: "Echo" });
  const answer = await until("the answer", async () =>
    (await readThread({ server }, thread)).messages.find(({ ending }) => ending),
  );
  return { connection, answer };
}

test("without the company's CA, both errors name the cause and the cure, and nothing is sent", async () => {
  const { connection, answer } = await runTurn({});
  for (const error of [connection.error, answer.ending?.error]) {
    expect(JSON.stringify(error)).toMatch(/TLS handshake failed.*certificate.*UnknownIssuer.*SIDELIGHT_CA_FILE/);
  }
  expect(await model.requests()).toEqual([]);
});

test.each([
  { way: "directly", proxied: [] },
  { way: "through HTTPS_PROXY", noProxy: "", proxied: [MCP_HOST, MODEL_HOST] },
  { way: "by proxy, except for NO_PROXY", noProxy: "other.test, .company.test", proxied: [MODEL_HOST] },
])("with SIDELIGHT_CA_FILE, a model and an MCP server are reached $way", async ({ noProxy, proxied }) => {
  await model.reply([{ call: { name: "tools_echo", arguments: { text: "Over TLS" } } }], [{ text: "Heard" }]);
  const proxy = { HTTPS_PROXY: `http://sidelight:p%40ss@127.0.0.1:${proxyPort}`, NO_PROXY: noProxy ?? "" };
  const { answer } = await runTurn({ SIDELIGHT_CA_FILE: authority.file, ...(noProxy !== undefined && proxy) });
  expect(outline(answer)).toEqual(["tools.echo: done", "Heard"]);
  expect(await model.lastToolResult()).toContain("Over TLS");
  expect([...new Set(tunnels)].sort()).toEqual(proxied.map((host) => `${host} as sidelight:p@ss`));
});
