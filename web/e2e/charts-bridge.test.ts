import { afterAll, afterEach, beforeAll, expect, test } from "vitest";
import { legendColor, seriesMarks } from "./charts/ink.ts";
import { connectToCharts, OtherHost } from "./charts/otherHost.ts";
import { REVENUE } from "./charts/samples.ts";

let host: OtherHost;
beforeAll(async () => void (host = await OtherHost.start()));
afterAll(() => host?.stop());
afterEach(() => host.closePages());

test.for(["legacy", { pin: "2026-07-28" }] as const)("the official client calls it: %j", async (mode, context) => {
  const client = await connectToCharts(mode);
  context.onTestFinished(() => client.close());
  const { content } = await client.callTool({ name: "render_chart", arguments: REVENUE });
  expect(content).toEqual([{ type: "text", text: expect.stringContaining("Drew a bar chart") }]);
});

test("it draws under the official AppBridge and the strictest policy, and uses what that host offers", async () => {
  const { page, frame, errors } = await host.show(REVENUE);
  expect(await seriesMarks(frame, "Europe")).toHaveLength(6);

  await frame.getByRole("button", { name: "Asia" }).click();
  await expect.poll(() => page.evaluate(() => window.host.states)).toEqual([{ table: false, hidden: ["Asia"] }]);
  await expect.poll(() => page.evaluate(() => JSON.stringify(window.host.told))).toContain("Hidden: Asia.");

  await frame.getByRole("button", { name: "Download CSV" }).click();
  await expect
    .poll(() => page.evaluate(() => window.host.downloads))
    .toMatchObject([{ uri: "file:///revenue-by-region.csv", text: expect.stringContaining("quarter,Europe ($)") }]);

  const light = await legendColor(frame, "Europe");
  await page.evaluate(() => window.host.change({ theme: "dark" }));
  await expect.poll(() => legendColor(frame, "Europe")).not.toEqual(light);
  expect(await seriesMarks(frame, "Europe")).toHaveLength(6);

  await frame.getByRole("button", { name: "Full screen" }).click();
  await expect.poll(async () => (await frame.locator("canvas").boundingBox())?.height).toBeGreaterThan(700);

  await page.evaluate(() => window.host.teardown());
  expect([errors, await page.evaluate(() => window.host.errors)]).toEqual([[], []]);
});

test("in a host that cannot download, the CSV and the picture are there to copy", async () => {
  const { frame, errors } = await host.show(REVENUE, {});
  await frame.getByRole("button", { name: "Download CSV" }).click();
  expect(await frame.getByRole("textbox", { name: "CSV" }).inputValue()).toMatch(/^quarter,Europe.*\nQ1 2024,\d+,/);
  await frame.getByRole("button", { name: "Close" }).click();
  await frame.getByRole("button", { name: "Download PNG" }).click();
  const picture = frame.getByRole("img", { name: "The chart" });
  await expect.poll(() => picture.evaluate((image: HTMLImageElement) => image.naturalWidth)).toBe(1920);
  expect(errors).toEqual([]);
});

test("a refused or cancelled call says so", async () => {
  const refused = await host.open();
  await host.deliver(refused, { ...REVENUE, y: "revenu" });
  await refused.frame.getByRole("status").getByText('Did you mean "revenue"?').waitFor();

  const cancelled = await host.open();
  await cancelled.page.evaluate(() => window.host.cancel());
  await cancelled.frame.getByRole("status").getByText("The call ended before it had a result.").waitFor();
});
