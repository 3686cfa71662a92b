// An MCP server with one app, the probe. Its tool `change` says that the list in `what` has changed.
import { readFileSync } from "node:fs";
import { createInterface } from "node:readline";

const send = (message) => console.log(JSON.stringify({ jsonrpc: "2.0", ...message }));
const html = `<output></output><script>const options = {};${readFileSync(new URL("probe.js", import.meta.url))}</script>`;
const inputSchema = { type: "object" };
const changes = { listChanged: true };

const answers = {
  initialize: ({ protocolVersion }) => ({
    protocolVersion,
    serverInfo: { name: "changing", version: "1" },
    capabilities: { tools: changes, resources: changes, prompts: changes },
  }),
  "tools/list": () => ({
    tools: [
      { name: "show", inputSchema, _meta: { ui: { resourceUri: "ui://show" } } },
      { name: "change", inputSchema },
    ],
  }),
  "tools/call": ({ name, arguments: args }) => {
    if (name === "change") send({ method: `notifications/${args.what}/list_changed` });
    return { content: [] };
  },
  "prompts/list": () => ({ prompts: [] }),
  "resources/list": () => ({ resources: [] }),
  "resources/read": ({ uri }) => ({ contents: [{ uri, mimeType: "text/html;profile=mcp-app", text: html }] }),
};

for await (const line of createInterface(process.stdin)) {
  const { id, method, params } = JSON.parse(line);
  if (id === undefined) continue;
  if (method in answers) send({ id, result: answers[method](params) });
  else send({ id, error: { code: -32601, message: "Method not found" } });
}
