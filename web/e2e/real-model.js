// Starts the model's servers and Sidelight on loopback, and talks to the model through the public HTTP API.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import fs from "node:fs";
import net from "node:net";
import os from "node:os";
import path from "node:path";
import readline from "node:readline";
import { Readable } from "node:stream";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";

const KINDS = ["openai-compatible", "anthropic", "openai", "ollama"];
const CONTEXT_WINDOW = 4096;
// llama.cpp's threads spin while they wait for one another, so a busy machine needs a core to spare.
const THREADS = Math.max(1, Math.min(4, os.availableParallelism() - 1));
// A model this small sometimes answers a result with another call, again and again.
const MOST_CALLS = 2;
const START_TIMEOUT_MS = 120_000;
const TURN_TIMEOUT_MS = 600_000;

const [sidelightBinary, cache, ...chosenKinds] = process.argv.slice(2);
const kinds = chosenKinds.length ? chosenKinds : KINDS;
for (const kind of kinds) assert(KINDS.includes(kind), `no local server speaks the kind ${kind}`);

const modelFile = path.join(cache, "smollm2.gguf");
const supportFile = (name) => fileURLToPath(new URL(`../../scripts/real-model.d/${name}`, import.meta.url));
const home = fs.mkdtempSync(path.join(os.tmpdir(), "sidelight-real-model-"));
const token = randomUUID();
const children = [];

async function freePort() {
  const server = net.createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

async function start(binary, args, env, healthUrl) {
  const name = path.basename(binary);
  const log = fs.openSync(path.join(home, `${name}.log`), "w");
  const child = spawn(binary, args.map(String), { env: { HOME: home, ...env }, stdio: ["ignore", log, log] });
  children.push(child);
  const deadline = Date.now() + START_TIMEOUT_MS;
  while (!(await fetch(healthUrl).catch(() => undefined))?.ok) {
    assert(child.exitCode === null && child.signalCode === null && Date.now() < deadline, `${name} did not start`);
    await sleep(100);
  }
}

async function startLlama() {
  const port = await freePort();
  const args = ["--model", modelFile, "--ctx-size", CONTEXT_WINDOW, "--parallel", 1, "--threads", THREADS, "--jinja"];
  args.push("--chat-template-file", supportFile("template.jinja"));
  args.push("--host", "127.0.0.1", "--port", port, "--offline", "--no-webui");
  const url = `http://127.0.0.1:${port}`;
  await start(path.join(cache, "llama.cpp/bin/llama-server"), args, {}, `${url}/health`);
  return url;
}

async function startOllama() {
  const binary = path.join(cache, "ollama/bin/ollama");
  const url = `http://127.0.0.1:${await freePort()}`;
  const env = { HOME: home, OLLAMA_HOST: url, OLLAMA_NO_CLOUD: "1" };
  await start(binary, ["serve"], env, url);
  const recipe = path.join(home, "Modelfile");
  const shared = fs.readFileSync(supportFile("Modelfile"), "utf8");
  fs.writeFileSync(recipe, `FROM "${modelFile}"\nPARAMETER num_thread ${THREADS}\n${shared}`);
  execFileSync(binary, ["create", "smollm2", "--file", recipe], { env, stdio: "pipe" });
  return url;
}

async function startSidelight() {
  const llama = kinds.some((kind) => kind !== "ollama") && (await startLlama());
  const ollama = kinds.includes("ollama") && (await startOllama());
  const baseUrls = { "openai-compatible": `${llama}/v1`, anthropic: llama, openai: `${llama}/v1`, ollama };
  const agents = kinds.map(
    (kind) => `
[agents.${kind}]
kind = "${kind}"
base_url = "${baseUrls[kind]}"
model = "smollm2"
context_window = ${CONTEXT_WINDOW}
max_output_tokens = 256
temperature = 0
`,
  );
  const config = path.join(home, "sidelight.toml");
  fs.writeFileSync(config, `auto_title = false\n[limits]\ncalls_per_turn = ${MOST_CALLS}\n${agents.join("")}`);
  const address = `127.0.0.1:${await freePort()}`;
  const args = ["serve", "--config", config, "--data-dir", path.join(home, "data"), "--listen", address, "--no-open"];
  const env = { SIDELIGHT_TOKEN: token, OLLAMA_HOST: ollama || llama };
  await start(sidelightBinary, args, env, `http://${address}/healthz`);
  return `http://${address}`;
}

/** Sends one message in a new thread. Returns the turn's events and the stored answer. */
async function chat(url, agent, text) {
  const request = async (route, body) => {
    const response = await fetch(`${url}/api${route}`, {
      method: body ? "POST" : "GET",
      headers: { authorization: `Bearer ${token}`, "content-type": "application/json" },
      body: JSON.stringify(body),
      signal: AbortSignal.timeout(TURN_TIMEOUT_MS),
    });
    if (!response.ok) assert.fail(`${route}: ${response.status} ${await response.text()}`);
    return response;
  };
  const { id } = await (await request("/threads", { agent })).json();
  const stream = await request(`/threads/${id}/events?after=0`);
  await request(`/threads/${id}/messages`, { text });
  const events = [];
  for await (const line of readline.createInterface({ input: Readable.fromWeb(stream.body).on("error", () => {}) })) {
    if (line.startsWith("data:")) events.push(JSON.parse(line.slice("data:".length)));
    if (events.at(-1)?.type === "turn.ended") break;
  }
  const end = events.at(-1);
  if (end?.error?.message.includes("limits.calls_per_turn")) console.log(`${agent}: stopped after ${MOST_CALLS} calls`);
  else assert.equal(end?.reason, "done", `the turn ended with ${JSON.stringify(end)}`);
  const { messages } = await (await request(`/threads/${id}`)).json();
  return { deltas: (type) => events.filter((event) => event.type === type), answer: messages.at(-1) };
}

async function checkReply(url, kind) {
  const { deltas, answer } = await chat(url, kind, "What is the capital of France?");
  const texts = deltas("text.delta").map((delta) => delta.text);
  const stored = answer.parts.map((part) => part.text ?? "").join("");
  assert(texts.length >= 3, `the reply came in ${texts.length} deltas`);
  assert.equal(stored, texts.join(""));
  assert.match(stored, /Paris/);
  const { inputTokens, outputTokens } = answer.ending.usage;
  assert(inputTokens > 0 && outputTokens > 0, "no usage was reported");
  console.log(`${kind}: ${JSON.stringify(stored)} in ${texts.length} deltas (${inputTokens} + ${outputTokens} tokens)`);
}

async function checkView(url, kind) {
  // No verb as the label: Ollama does not hold a call to the tools' names, and this model takes a verb for one.
  const { deltas, answer } = await chat(url, kind, "Show a view with a heading that says Paris");
  const call = answer.parts.find((part) => part.kind === "tool" && part.name === "show_view");
  assert(call?.state === "done" && call.view, `no view was shown: ${JSON.stringify(answer.parts)}`);
  const fragments = deltas("arguments.delta").filter((delta) => delta.callId === call.id);
  // Ollama sends a call whole.
  assert(fragments.length >= (kind === "ollama" ? 1 : 3), `the arguments came in ${fragments.length} deltas`);
  console.log(`${kind}: show_view ${fragments.map((delta) => delta.text).join("")} in ${fragments.length} deltas`);
}

process.on("exit", () => children.forEach((child) => child.kill()));
for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => process.exit(1));

try {
  const url = await startSidelight();
  for (const kind of kinds) {
    await checkReply(url, kind);
    await checkView(url, kind);
  }
} catch (error) {
  console.error(`Failed: ${error.message}\nThe logs are in ${home}`);
  process.exit(1);
}
await Promise.all(children.map((child) => child.kill() && once(child, "exit")));
fs.rmSync(home, { recursive: true });
console.log("Passed.");
process.exit(0);
