import { OtherHost } from "./otherHost.ts";
import { SAMPLES, large } from "./samples.ts";
const host = await OtherHost.start();
const all: any = { ...SAMPLES, bigline: large("line"), bigbar: large("bar"), bigscatter: large("scatter") };
const names = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(all);
for (const [theme, width] of [["light", 736], ["dark", 358]] as const) {
  const s = await host.open({ width, context: { theme } });
  for (const name of names) {
    await host.deliver(s, all[name]);
    await s.page.waitForTimeout(name.startsWith("big") ? 2000 : 400);
    await host.settle(s);
    await s.page.mouse.move(0,0);
    if (["stacked","scatter","area","twenty","sideways"].includes(name)) await s.page.mouse.move(width * 0.45, 220);
    await s.page.locator("iframe").screenshot({ path: `/tmp/charts-shots/${theme}-${name}.png` });
  }
  await host.deliver(s, SAMPLES.grouped); await s.page.waitForTimeout(500);
  await s.frame.getByRole("button", {name: "Download PNG"}).click();
  await s.frame.getByRole("button", {name: "Table"}).click(); await s.page.waitForTimeout(500);
  await s.page.locator("iframe").screenshot({ path: `/tmp/charts-shots/${theme}-ztable.png` });
  (await import("node:fs")).writeFileSync(`/tmp/charts-shots/export-${theme}.png`, Buffer.from((await s.page.evaluate(() => window.host.downloads))[0].blob, "base64"));
  console.log(s.errors, await s.page.evaluate(() => window.host.errors));
}
await host.stop();
