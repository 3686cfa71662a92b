import type { Page } from "playwright-core";
import type { Visit } from "./screens-tour.ts";
import { composer, McpServers, send, smallApp, type Stack } from "./support/index.ts";

const CHART = `<svg xmlns="http://www.w3.org/2000/svg" width="320" height="120"><rect width="320" height="120" fill="#f4efe8"/>
  <polyline points="16,96 72,70 128,80 184,44 240,52 304,18" fill="none" stroke="#c2500f" stroke-width="3"/></svg>`;

const EXPORTED = [
  { type: "text", text: "Exported 6 months of spending." },
  { type: "image", mimeType: "image/svg+xml", data: btoa(CHART) },
  {
    type: "resource",
    resource: { uri: "file:///exports/spending.csv", mimeType: "text/csv", text: "month,total\nMay,1840\nJune,2010" },
  },
  { type: "resource_link", uri: "https://budget.example.com/reports/2031", name: "The year’s report" },
];

const launcher = (type: string) => ({ ui: { resourceUri: "ui://planner", entrypoints: [{ type }] } });

const BUDGET = {
  tools: [
    {
      name: "planner",
      title: "Budget planner",
      description: "Shows the month’s budget, to adjust.",
      _meta: launcher("global"),
    },
    { name: "split", title: "Split a bill", description: "Shares a cost between people.", _meta: launcher("thread") },
    {
      name: "export",
      title: "Export spending",
      description: "Makes a chart and a CSV file.",
      annotations: { readOnlyHint: true },
      result: { content: EXPORTED },
    },
    {
      name: "save",
      title: "Save the budget",
      description: "Stores the planner’s figures.",
      _meta: { ui: { visibility: ["app"] } },
    },
    { name: "forecast", inputSchema: "object" },
  ],
  resources: [smallApp("ui://planner", `<p style="margin: 16px"><button onclick="call('save')">Save</button>`)],
};

const button = (page: Page, name: string | RegExp) => page.getByRole("button", { name, exact: true });

/** The screens of MCP servers. `config` makes the configuration from its sections. */
export async function withServers(
  stack: Stack,
  page: Page,
  visit: Visit,
  config: (...sections: string[]) => string,
  agent: string,
) {
  await page.getByRole("link", { name: "Connections" }).click();
  await page.getByText("No servers yet").waitFor();
  await visit("connections-empty", page);
  await button(page, "Add a remote server").click();
  await button(page, "Add a header").click();
  await visit("add-server", page);

  const servers = new McpServers();
  try {
    const mcpServers = {
      Budget: servers.entry("budget", [], BUDGET),
      Tickets: servers.entry("tickets", [
        "--stderr",
        "Starting tickets 2.4.0",
        "--stderr",
        "Error: TICKETS_KEY is not set",
        "--exit",
        "1",
      ]),
      calendar: { args: ["--stdio"] },
    };
    const imported = `mcp_config = [${JSON.stringify(servers.file("mcp.json", { mcpServers }))}]`;
    const policy = '[policy]\nallow = ["kit.*", "*.export", "*.planner"]';
    await stack.server.restart({ config: config(imported, agent, servers.table("kit"), policy) });
    await managing(page, visit);
    await asking(stack, page, visit);
  } finally {
    await servers.stop();
  }
}

async function managing(page: Page, visit: Visit) {
  await page.goto("/connections");
  await page.getByText("TICKETS_KEY").first().waitFor();
  await button(page, "4 tools").click();
  await button(page, "1 skipped tool").click();
  await visit("connections", page);
  await page.getByRole("link", { name: "Tools" }).click();
  await page.getByRole("button", { name: /^Export spending/ }).click();
  await visit("tools-mcp", page);

  await button(page, "New thread").click();
  await button(page, /^Choose tools/).click();
  await page
    .getByRole("dialog")
    .getByRole("button", { name: /^Budget/ })
    .click();
  await page.getByRole("switch", { name: "Split a bill" }).click();
  await visit("switches", page);
  await button(page, "Done").click();
  await button(page, "Use a prompt").click();
  await button(page, /^Greet/).waitFor();
  await visit("prompts", page);
  await button(page, /^Greet/).click();
  await visit("prompt-form", page);
  await page.keyboard.press("Escape");
}

async function asking(stack: Stack, page: Page, visit: Visit) {
  const { tools } = await stack.server.api<{ tools: { name: string }[] }>("GET", "/api/tools");
  const call = (ending: string, args: object = {}) => [
    { call: { name: tools.find(({ name }) => name.endsWith(ending))?.name ?? ending, arguments: args } },
  ];

  await stack.model.reply(call("_export"), call("kit_progress", { gate: "tour" }));
  await send(page, "Where did my money go this year?");
  await button(page, /66%/).waitFor();
  await button(page, /^Budget export/).click();
  await page.getByText("The year’s report").waitFor();
  await visit("tool-results", page);

  await button(page, "New thread").click();
  await stack.model.reply(
    call("kit_form"),
    call("kit_confirm"),
    call("kit_visit", { url: "https://pay.example.com/checkout?order=7410&currency=EUR" }),
    [{ text: "Nothing was ordered." }],
  );
  await send(page, "Sign me up");
  for (const [screen, words] of [
    ["form", "Tell us about yourself"],
    ["confirm", "Go on?"],
    ["url", "The page is on"],
  ] as const) {
    await page.getByText(words).waitFor();
    await visit(`ask-${screen}`, page);
    await button(page, "Decline").click();
  }
  await page.getByText("Nothing was ordered.").waitFor();

  await button(page, "Budget planner").click();
  await page.locator(".view-live[data-shown] iframe").contentFrame().getByRole("button").click();
  await button(page, "Allow in this thread").waitFor();
  await composer(page).focus();
  await visit("ask-app", page);
  await page.keyboard.press("Escape");
}
