import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { afterAll, beforeAll, expect, test } from "vitest";
import { PINNED } from "./apps/catalogue.ts";
import { appAt, mcpTable, serversReady } from "./support/apps.ts";
import { scriptedConfig, Stack, viewNamed } from "./support/index.ts";

const budget = PINNED.find((app) => app.id === "budget-allocator");
if (!budget) throw new Error("budget-allocator is not pinned");

let stack: Stack;
beforeAll(async () => {
  const { command, args } = budget.launch("");
  stack = await Stack.start({ shell: true, config: (url) => scriptedConfig(url) + mcpTable("budget", command, args) });
  await serversReady(stack);
});
afterAll(() => stack?.stop());

test.each([
  { revision: "2025-11-25", mode: "legacy" as const },
  { revision: "2026-07-28", mode: { pin: "2026-07-28" } },
])("the official SDK lists and calls tools in $revision, and its thread shows them", async ({ revision, mode }) => {
  const minted = await stack.server.api<{ token: string; threadId: string }>("POST", "/api/mcp-tokens", {
    name: "SDK",
  });
  const client = new Client({ name: "sdk", version: "1" }, { versionNegotiation: { mode } });
  const requestInit = { headers: { authorization: `Bearer ${minted.token}` } };
  await client.connect(new StreamableHTTPClientTransport(new URL(`${stack.server.url}/mcp`), { requestInit }));
  expect(client.getNegotiatedProtocolVersion()).toBe(revision);
  expect(client.getInstructions()).toContain("show_view");
  const { tools } = await client.listTools();
  expect(tools.map(({ name }) => name)).toEqual(
    expect.arrayContaining([`budget_${budget.tool}`, "show_view", "ask_user", "wait_for_call"]),
  );

  const page = await stack.openPage({ path: `/threads/${minted.threadId}` });
  const called = client.callTool({ name: `budget_${budget.tool}`, arguments: {} });
  await page.getByText("SDK wants to use").waitFor();
  await page.getByRole("button", { name: "Allow once" }).click();
  expect(JSON.stringify((await called).content)).toContain("Marketing");
  await budget.proof(appAt(page, 0));

  await client.callTool({ name: "show_view", arguments: { title: "From outside", html: "<h1>Hello</h1>" } });
  await viewNamed(page, "From outside").frame.getByRole("heading", { name: "Hello" }).waitFor();
  expect((await client.callTool({ name: "no_such_tool", arguments: {} })).isError).toBe(true);
  await Promise.all([client.close(), stack.closePages()]);
});
