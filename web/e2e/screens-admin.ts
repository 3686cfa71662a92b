import type { Page } from "playwright-core";
import type { Invitation } from "../client/src/generated/protocol.ts";
import type { Visit } from "./screens-tour.ts";
import { send, type Stack } from "./support/index.ts";

const COMPANY = `
[groups.finance]
credits = 400
[groups.engineering]
credits = 2000
[groups.support]
[credits]
per_person = 250
[credits.models]
"*" = { input = 300, output = 1500 }
[credits.tools]
"sidelight.show_view" = 2
[policy]
ask = ["sidelight.show_view"]
`;

const PEOPLE = [
  { name: "Engineering admin", email: "engineering@example.com", role: "admin", groups: ["engineering", "support"] },
  { name: "Support member", email: "support@example.com", groups: ["support"] },
  { name: "Former contractor", email: "contractor@example.com" },
];

export async function asAnAdmin(stack: Stack, page: Page, visit: Visit, config: string): Promise<void> {
  const { server } = stack;
  await server.restart({ config: config + COMPANY });
  let last: Invitation | undefined;
  for (const person of PEOPLE) last = await server.api<Invitation>("POST", "/api/admin/people", person);
  await server.api("PATCH", `/api/admin/people/${last?.person.id}`, { disabled: true });

  await page.goto("/admin");
  await page.getByRole("button", { name: "Invite", exact: true }).click();
  await page.getByLabel("Name", { exact: true }).fill("Finance member");
  await page.getByLabel("Email").fill("finance@example.com");
  await page.getByRole("checkbox", { name: "finance" }).check();
  await visit("admin-invite", page);
  await page.getByRole("button", { name: "Make link" }).click();
  const link = await page.getByRole("dialog").locator("pre").innerText();
  await visit("admin-link", page);
  await page.getByRole("button", { name: "Done" }).click();
  await workAsInvited(stack, link);

  await page.reload();
  await page.getByText("5 people").waitFor();
  await visit("admin-people", page);
  await page.getByRole("link", { name: "Usage" }).click();
  await page.getByRole("region", { name: "By tool" }).waitFor();
  await visit("admin-usage", page);
  await page.getByRole("link", { name: "Audit log", exact: true }).click();
  await page.getByRole("button", { name: /Finance member ran/ }).click();
  await visit("admin-audit", page);
}

async function workAsInvited(stack: Stack, link: string) {
  const page = await stack.openPage({ signIn: false, path: link });
  await page.getByRole("button", { name: "Accept and sign in" }).click();
  const call = { name: "show_view", arguments: { title: "Budget", html: "<p>On track</p>" } };
  await stack.model.reply([{ call }, { usage: { input: 412_000, output: 9_300 } }], [{ text: "It is on track." }]);
  await send(page, "How is the budget?");
  await page.getByRole("button", { name: "Allow once" }).click();
  await page.getByRole("button", { name: "Copy answer" }).waitFor();
  await page.context().close();
}
