// @ts-check
// An agent of your own, as an ACP process with no dependencies. It does what order_agent.rs does, through the
// `_sidelight/` methods. See order-agent.toml.

import { randomUUID } from "node:crypto";
import { stdin, stdout } from "node:process";
import { createInterface } from "node:readline";

/** @typedef {{ id: string, tea: string, boxes: number }} Order */
/** @typedef {{ url: string, headers: { name: string, value: string }[] }} McpServer */

const sessionId = randomUUID();
/** @type {Map<string, (result: any) => void>} */
const asked = new Map();
/** @type {McpServer} */
let host;
let express = false;

/** @type {Record<string, (params: any) => object | Promise<object>>} */
const methods = {
  initialize: () => ({ protocolVersion: 1, agentCapabilities: { mcpCapabilities: { http: true } } }),
  "session/new": async ({ mcpServers }) => {
    [host] = mcpServers;
    await callHost("tools/list", {});
    update("available_commands_update", { availableCommands: [{ name: "order", description: "Order some tea" }] });
    return { sessionId, ...options() };
  },
  "session/set_config_option": ({ value }) => {
    express = value;
    return options();
  },
  "session/prompt": async ({ prompt }) => {
    if (prompt[0].text.startsWith("/order")) await takeOrder();
    else say("Type `/order` to order some tea.");
    return { stopReason: "end_turn" };
  },
  // A post between turns, in place of the earlier one with that id.
  "_sidelight/press": ({ data }) => request("_sidelight/post", delivery(data, "Delivered", 100)),
};

/** @returns {Promise<void>} */
async function takeOrder() {
  plan(0);
  const choice = await request("_sidelight/ask", { kind: "select", title: "Which tea?", options: ["Assam", "Sencha"] });
  if (choice?.outcome !== "answered") return say("No tea, then.");

  plan(1);
  const toolCallId = randomUUID();
  update("tool_call", { toolCallId, title: "Place the order" });
  const approval = await request("_sidelight/approve", {
    toolCallId,
    name: "place_order",
    arguments: { tea: choice.value, boxes: 1 },
    inputSchema: { properties: { tea: { type: "string" }, boxes: { type: "integer", minimum: 1 } } },
    editable: ["boxes"],
  });
  if (approval?.outcome !== "answered") return say("Nothing was ordered.");
  update("tool_call_update", { toolCallId, status: "completed", rawInput: approval.arguments, rawOutput: "Ordered." });

  plan(2);
  /** @type {Order} */
  const order = { boxes: 1, ...approval.arguments, id: toolCallId };
  const html = `<h1>Thank you</h1><p>Boxes on their way: ${order.boxes}</p>`;
  await callHost("tools/call", { name: "show_view", arguments: { title: "Receipt", html } });
  const post = delivery(order, express ? "On its way, by express" : "On its way", 50);
  post.parts.push({ kind: "button", label: "It has arrived", action: "arrived", data: order });
  await request("_sidelight/post", post);
}

/** @type {(order: Order, message: string, percent: number) => { id: string, text: string, parts: object[] }} */
const delivery = (order, message, percent) => ({
  id: order.id,
  text: message,
  parts: [
    { kind: "table", headers: ["Tea", "Boxes"], rows: [[order.tea, order.boxes]] },
    { kind: "progress", message, percent },
  ],
});

/** @type {() => object} */
const options = () => ({
  configOptions: [{ id: "express", name: "Express delivery", type: "boolean", currentValue: express }],
});

/** @type {(done: number) => void} */
const plan = (done) =>
  update("plan", {
    entries: ["Choose a tea", "Place the order"].map((content, step) => ({
      content,
      priority: "medium",
      status: step < done ? "completed" : "pending",
    })),
  });

/** @type {(text: string) => void} */
const say = (text) => update("agent_message_chunk", { content: { type: "text", text } });

/** @type {(sessionUpdate: string, fields: object) => void} */
const update = (sessionUpdate, fields) =>
  send({ method: "session/update", params: { sessionId, update: { sessionUpdate, ...fields } } });

/** @type {(method: string, params: object) => Promise<any>} */
const request = (method, params) =>
  new Promise((resolve) => {
    const id = randomUUID();
    asked.set(id, resolve);
    send({ id, method, params: { sessionId, ...params } });
  });

/** @type {(message: object) => void} */
const send = (message) => void stdout.write(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);

/** @type {(method: string, params: object) => Promise<unknown>} */
const callHost = async (method, params) => {
  const headers = new Headers(host.headers.map(({ name, value }) => /** @type {[string, string]} */ ([name, value])));
  headers.set("content-type", "application/json");
  headers.set("accept", "application/json, text/event-stream");
  const body = JSON.stringify({ jsonrpc: "2.0", id: 1, method, params });
  return (await fetch(host.url, { method: "POST", headers, body })).json();
};

createInterface({ input: stdin }).on("line", async (line) => {
  const { id, method, params, result } = JSON.parse(line);
  if (method === undefined) {
    asked.get(id)?.(result);
    asked.delete(id);
  } else if (id !== undefined) {
    const answer = await methods[method]?.(params);
    send(answer ? { id, result: answer } : { id, error: { code: -32601, message: "Method not found" } });
  }
});
