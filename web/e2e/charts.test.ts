import { readFile } from "node:fs/promises";
import axe from "axe-core";
import type { Page } from "playwright-core";
import { afterAll, afterEach, beforeAll, beforeEach, expect, test } from "vitest";
import { FIRST_COLOR, legendColor, type Mark, marksIn, seriesMarks, untilDrawn } from "./charts/ink.ts";
import { type Arguments, large } from "./charts/samples.ts";
import { appAt, type AppHandle, showApp } from "./support/apps.ts";
import { callTool, Stack } from "./support/index.ts";

const SALES = {
  title: "Drinks sold",
  type: "bar",
  data: [
    { month: "Jan", tea: 10, coffee: 30 },
    { month: "Feb", tea: 40, coffee: 50 },
    { month: "Mar", tea: 20, coffee: 60 },
  ],
  x: "month",
  y: ["tea", "coffee"],
};

let stack: Stack;
let page: Page;
let hosts: Set<string>;
let errors: string[];
beforeAll(async () => void (stack = await Stack.start({ shell: true })));
afterAll(() => stack?.stop());
beforeEach(async () => {
  page = await stack.openPage({ colorScheme: "light", locale: "en-US" });
  [hosts, errors] = [new Set(), []];
  page.context().on("request", (request) => hosts.add(new URL(request.url()).hostname));
  page.on("pageerror", (error) => errors.push(error.message));
  page.on("console", (message) => /violates/.test(message.text()) && errors.push(message.text()));
});
afterEach(async () => {
  await stack.closePages();
  expect([...hosts].filter((host) => !/^(127\.0\.0\.1|.*\.localhost|)$/.test(host))).toEqual([]);
  expect(errors).toEqual([]);
});

async function drawn(app: AppHandle) {
  await untilDrawn(app.frame);
  return app;
}

const showChart = async (args: Arguments) => drawn(await showApp(stack, page, "render_chart", args));
const control = ({ frame }: AppHandle, name: string) => frame.getByRole("button", { name, exact: true });
const middle = ({ left, right, top, bottom }: Mark) => ({ x: (left + right) / 2, y: (top + bottom) / 2 });
const tooltip = async ({ frame }: AppHandle) => (await frame.locator(".tooltip").innerText()).split("\n");
const hover = ({ frame }: AppHandle, position: { x: number; y: number }) => frame.locator(".plot").hover({ position });

async function tableRows({ frame }: AppHandle) {
  return (await frame.getByRole("row").allInnerTexts()).map((row) => row.trim().split(/\s*\t\s*/));
}

/** The lengths in pixels stand for these values, on one scale. */
function expectInProportion(lengths: number[], values: number[]) {
  const scale = Math.max(...values) / Math.max(...lengths);
  expect(Math.max(...lengths)).toBeGreaterThan(100);
  expect(lengths.map((length) => length * scale)).toEqual(values.map((value) => expect.closeTo(value, -0.5)));
}

/** A line's height at its first, middle and last row. */
const corners = ({ outline }: Mark) => [outline[1], outline[outline.length >> 1], outline[outline.length - 2]];

async function download(app: AppHandle, format: string) {
  await control(app, `Download ${format}`).click();
  const [file] = await Promise.all([page.waitForEvent("download"), app.button("Download").click()]);
  return { name: file.suggestedFilename(), bytes: await readFile(await file.path()) };
}

test("the greeting suggests a chart, and its bars stand side by side", async () => {
  await stack.model.reply([{ call: { name: "render_chart", arguments: SALES } }], [{ text: "There it is" }]);
  await page.getByRole("list", { name: "Suggestions" }).getByRole("button", { name: /Chart/ }).click();
  const { frame } = await drawn(appAt(page, 0));
  await page.getByText("There it is").first().waitFor();
  expect(JSON.stringify((await stack.model.requests()).at(-1)?.body.messages)).toContain("stacked area chart");

  const [tea, coffee] = [await seriesMarks(frame, "tea"), await seriesMarks(frame, "coffee")];
  const bars = [...tea, ...coffee].sort((a, b) => a.left - b.left);
  const heights = bars.map(({ top, bottom }) => bottom - top);
  expectInProportion(heights, [10, 30, 40, 50, 20, 60]);
  expect(new Set(bars.map(({ bottom }) => bottom)).size).toBe(1);
  tea.forEach((bar, month) => expect(bar.right).toBeLessThanOrEqual(coffee[month].left));
});

test("stacked bars stand on one another, and the pointer and the keyboard read their values", async () => {
  const app = await showChart({ ...SALES, stacked: true });
  const [tea, coffee] = [await seriesMarks(app.frame, "tea"), await seriesMarks(app.frame, "coffee")];
  const tops = [...tea, ...coffee].map(({ top }) => tea[0].bottom - top);
  expectInProportion(tops, [10, 40, 20, 40, 90, 80]);
  expect(coffee.map(({ left }) => left)).toEqual(tea.map(({ left }) => left));

  await hover(app, middle(tea[1]));
  expect(await tooltip(app)).toEqual(["Feb", "tea", "40", "coffee", "50", "Total", "90"]);
  await app.frame.getByRole("application", { name: "Drinks sold" }).press("ArrowRight");
  expect(await app.frame.locator("[aria-live]").textContent()).toBe("Mar, tea 20, coffee 60, Total 80");
});

test("a line passes through its values, and breaks at a missing one", async () => {
  const data = [30, 0, 60].map((whole, x) => ({ x, whole, broken: [80, null, 90][x] }));
  const { frame } = await showChart({ type: "line", data, x: "x", y: ["whole", "broken"] });
  const [line, ...others] = await seriesMarks(frame, "whole");
  const heights = corners(line).map((y) => corners(line)[1] - y);
  expectInProportion(heights, [30, 0, 60]);
  expect(others).toEqual([]);
  const dots = await seriesMarks(frame, "broken");
  expect(dots.map(({ left, right }) => right - left < 12)).toEqual([true, true]);
});

test("stacked areas are filled up to their sums", async () => {
  const { frame } = await showChart({ ...SALES, type: "area", stacked: true });
  const [[tea], [coffee]] = [await seriesMarks(frame, "tea"), await seriesMarks(frame, "coffee")];
  const heights = [...corners(tea), ...corners(coffee)].map((y) => tea.bottom - y);
  expectInProportion(heights, [10, 40, 20, 40, 90, 80]);
});

test("a scatter chart has a dot at each point, which its tooltip names", async () => {
  const data = [
    { town: "Hill", km: 50, rain: 70 },
    { town: "Bay", km: 10, rain: 20 },
    { town: "Ford", km: 20, rain: 50 },
  ];
  const app = await showChart({ type: "scatter", data, x: "km", y: "rain" });
  const dots = (await marksIn(app.frame, FIRST_COLOR)).map(middle);
  const [across, up] = [dots.map(({ x }) => x - dots[0].x), dots.map(({ y }) => dots[0].y - y)];
  expectInProportion(across, [0, 10, 40]);
  expectInProportion(up, [0, 30, 50]);
  await hover(app, dots[1]);
  expect(await tooltip(app)).toEqual(["Ford", "km", "20", "rain", "50"]);
});

test("a hidden series stays hidden through a change of theme and a restart, and the model knows", async () => {
  const app = await showChart(SALES);
  const { frame } = app;
  const light = await legendColor(frame, "tea");
  await control(app, "coffee").click();
  expect(await seriesMarks(frame, "coffee")).toEqual([]);
  expect(await callTool(stack, page, "get_app_context")).toContain("Hidden: coffee.");

  await app.run((window) => (window.isFirstLoad = true));
  await page.emulateMedia({ colorScheme: "dark" });
  await expect.poll(() => legendColor(frame, "tea")).not.toEqual(light);
  expect(await seriesMarks(frame, "tea")).toHaveLength(3);
  expect(await marksIn(frame, light)).toEqual([]);
  expect(await app.run((window) => window.isFirstLoad)).toBe(true);

  await app.button("Inspect").click();
  await app.card.getByRole("button", { name: "To app ui/set-view-state result" }).waitFor();
  await stack.server.restart();
  await page.reload();
  await drawn(app);
  expect([await seriesMarks(frame, "tea"), await seriesMarks(frame, "coffee")].map((bars) => bars.length)).toEqual([
    3, 0,
  ]);
  await control(app, "coffee").click();
  expect(await seriesMarks(frame, "coffee")).toHaveLength(3);
});

test("a pinned chart shows the next one, whose card has it too, and unpinned has its own again", async () => {
  const first = await showChart(SALES);
  await first.button("Pin to the side").click();
  const second = await showChart({ ...SALES, title: "Until February", data: SALES.data.slice(0, 2) });
  await first.frame.getByRole("heading", { name: "Until February" }).waitFor();
  for (const { frame } of [first, second]) expect(await seriesMarks(frame, "tea")).toHaveLength(2);
  await first.button("Unpin").click();
  await first.frame.getByRole("heading", { name: "Drinks sold" }).waitFor();
  expect(await seriesMarks(first.frame, "tea")).toHaveLength(3);
});

test("the table has the data and sorts it, and axe finds nothing serious in it or in the plot", async () => {
  const app = await showChart(SALES);
  await app.run((window, source) => void window.eval(source), axe.source);
  const findings = () =>
    app.run(async (window) => {
      const { violations } = await (window.axe as typeof axe).run();
      return violations.filter(({ impact }) => impact === "serious" || impact === "critical").map(({ id }) => id);
    });
  expect(await findings()).toEqual([]);
  await control(app, "Table").click();
  await control(app, "tea").click();
  expect(await tableRows(app)).toEqual([
    ["month", "tea", "coffee"],
    ["Jan", "10", "30"],
    ["Mar", "20", "60"],
    ["Feb", "40", "50"],
  ]);
  expect(await findings()).toEqual([]);
});

test("the PNG has the bars, and text stays text on the page and in the CSV", async () => {
  const labels = ["=1+1", "+A1", "-A1", "@SUM(A1)", '<img src="/x">, é'];
  const data = labels.map((item, row) => ({ item, "=n": row === 0 ? -10.5 : row * 10 }));
  const app = await showChart({ title: "<b>Odd</b> names", type: "bar", data, x: "item", y: "=n" });
  expect(await app.frame.getByRole("heading").textContent()).toBe("<b>Odd</b> names");

  const png = await download(app, "PNG");
  expect([png.name, png.bytes.readUInt32BE(16), png.bytes.readUInt32BE(20)]).toEqual(["b-odd-b-names.png", 1920, 1080]);
  const bars = await marksIn(app.frame, FIRST_COLOR, png.bytes.toString("base64"));
  const heights = bars.map(({ top, bottom }) => bottom - top);
  expectInProportion(heights, [10.5, 10, 20, 30, 40]);

  const csv = await download(app, "CSV");
  const lines = ["item,'=n", "'=1+1,-10.5", "'+A1,10", "'-A1,20", "'@SUM(A1),30", '"<img src=""/x"">, é",40'];
  expect([csv.name, csv.bytes.toString()]).toEqual(["b-odd-b-names.csv", `\uFEFF${lines.join("\r\n")}\r\n`]);

  await control(app, "Table").click();
  expect((await tableRows(app)).slice(1).map(([label]) => label)).toEqual(labels);
});

test("bad data gets the model a message that says what to change, and the changed call draws", async () => {
  const data = ["North", "South"].map((region, n) => ({ month: "Jan", region, sales: 10 + n }));
  const args = { type: "bar", data, x: "month", y: "sales" };
  const refusal = await callTool(stack, page, "render_chart", args);
  expect(refusal).toContain('data[0] and data[1] both have month "Jan"');
  const [, series] = /set series to "(\w+)"/.exec(refusal) ?? [];

  expect(await callTool(stack, page, "render_chart", { ...args, series })).toContain("Drew a bar chart");
  const { frame } = await drawn(appAt(page, -1));
  expect(await seriesMarks(frame, "South")).toHaveLength(1);
});

test("a line of 50,000 points keeps its one spike, zooms to it, and opens its table", async () => {
  const app = await showChart(large("line"));
  expect((await stack.model.lastToolResult())?.length).toBeLessThan(300);
  const [line] = await marksIn(app.frame, FIRST_COLOR);
  const spike = line.outline.indexOf(line.top);
  expect(spike / line.outline.length).toBeCloseTo(0.75, 2);
  expect(line.bottom - line.top).toBeGreaterThan(200);

  await hover(app, { x: line.left + spike, y: 100 });
  expect(await tooltip(app)).toEqual([expect.stringContaining("Jan 27, 2025"), "load", "500.0"]);
  await hover(app, { x: line.left + spike - 20, y: 100 });
  await page.mouse.down();
  await hover(app, { x: line.left + spike + 20, y: 100 });
  await page.mouse.up();
  expect(await app.frame.locator("#summary").textContent()).toMatch(/zoomed to 3,\d{3} of 50,000 rows.*highest 500/);
  await control(app, "Show all").click();

  await control(app, "Table").click();
  await control(app, "load").dblclick();
  expect((await tableRows(app))[1]).toEqual(["Jan 27, 2025, 01:00", "500.0"]);
  await app.frame.getByRole("region", { name: "Data" }).press("End");
  await app.frame.locator('[aria-rowindex="50001"]').waitFor();
  expect(await app.frame.getByRole("row").count()).toBeLessThan(50);
});

test("a scatter chart of 50,000 points answers a hover on its one outlier", async () => {
  const app = await showChart(large("scatter"));
  const [cloud, outlier] = await marksIn(app.frame, FIRST_COLOR);
  expect(cloud.right - cloud.left).toBeGreaterThan(500);
  await hover(app, middle(outlier));
  expect(await tooltip(app)).toEqual(["at", "750.0", "load", "500.0"]);
});
