// An MCP App that does only what a test tells it to, and keeps all that it hears. `options` is set before it.
/* global window, parent, document, addEventListener, options */
const heard = [];
const waiting = new Map();
const post = (message) => parent.postMessage({ jsonrpc: "2.0", ...message }, "*");
const tell = (method, params) => post({ method, params });
const ask = (method, params, id = waiting.size + 1) =>
  new Promise((answered) => {
    waiting.set(id, answered);
    post({ id, method, params });
  });

/** By method. One that is missing gets no answer. */
const answers = {
  "tools/list": () => ({ result: { tools: options.tools ?? [] } }),
  "tools/call": ({ name, arguments: args }) =>
    name === "hang" ? new Promise(() => {}) : { result: { content: [{ type: "text", text: `Lit ${args.colour}` }] } },
  "ui/resource-teardown": () => ({ result: {} }),
};

addEventListener("message", async ({ data }) => {
  heard.push(data);
  if (data.method === undefined) return waiting.get(data.id)?.(data);
  if (data.method === "ui/notifications/tool-result") {
    document.querySelector("output").textContent = `Result: ${data.params.content[0]?.text.slice(0, 100)}`;
  }
  const answer = data.id !== undefined && (await answers[data.method]?.(data.params));
  if (answer) post({ id: data.id, ...answer });
});

const finishHandshake = () => tell("ui/notifications/initialized");
window.probe = { heard, ask, tell, answers, options, finishHandshake };
if (options.handshake !== "none") {
  const appCapabilities = options.tools ? { tools: { listChanged: true } } : {};
  const hello = { protocolVersion: "2026-01-26", appInfo: { name: "probe", version: "1" }, appCapabilities };
  ask("ui/initialize", hello).then(() => options.handshake === "half" || finishHandshake());
}
