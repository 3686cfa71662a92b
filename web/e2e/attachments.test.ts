import { mkdir, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { Page } from "playwright-core";
import { afterAll, afterEach, beforeAll, expect, test } from "vitest";
import { pdf, phonePhoto, picture, type Sample, sample, small } from "./attachments/samples.ts";
import { expectAccessibleInBothThemes } from "./support/access.ts";
import { composer, scriptedConfig, send, Stack, threadId } from "./support/index.ts";

const LIMITS = "[limits]\nattachment_bytes = 500000\nattachments_per_message = 8\n";

let stack: Stack;
beforeAll(
  async () => void (stack = await Stack.start({ shell: true, config: (model) => scriptedConfig(model) + LIMITS })),
);
afterAll(() => stack?.stop());
afterEach(() => stack.closePages());

const button = (page: Page, name: string) => page.getByRole("button", { name, exact: true });
const chips = (page: Page) => page.getByRole("list", { name: "Attachments" }).getByRole("listitem");
const chip = (page: Page, name: string) => chips(page).filter({ hasText: name });
const uploaded = (page: Page, name: string) => chip(page, name).getByText(/ k?B$/).waitFor();
const lastPrompt = async () => JSON.stringify((await stack.model.requests()).at(-1)?.body.messages.at(-1));
const stored = (page: Page) => page.evaluate(() => JSON.stringify([{ ...localStorage }, { ...sessionStorage }]));

async function choose(page: Page, ...files: Sample[]) {
  const [chooser] = await Promise.all([page.waitForEvent("filechooser"), button(page, "Attach files").click()]);
  await chooser.setFiles(files);
}

async function openTab(beside: Page, path: string) {
  const tab = await beside.context().newPage();
  await tab.goto(path);
  await composer(tab).waitFor();
  return tab;
}

test("files as people save them reach the model, and those that cannot say why", async () => {
  const page = await stack.openPage();
  const screenshot = await picture(page, "image/png", 800, 600);
  const refused: [Sample, RegExp][] = [
    [small("heic"), /cannot read HEIC images. Save it as JPEG/],
    [sample("empty.txt", ""), /is empty/],
    [sample("huge.log", "x".repeat(600_000)), /has 600 kB. The limit is 500 kB/],
    [sample("cut.png", screenshot.subarray(0, 30)), /may be damaged/],
  ];
  const archive = sample("archive.zip", "PK\x03\x04\0\0\0\0");
  const answer = await page.request.post(`/api/uploads?name=${archive.name}`, {
    data: archive.buffer,
    headers: { origin: stack.server.url },
  });
  await choose(page, ...refused.map(([file]) => file), archive);
  for (const [{ name }, reason] of refused) await chip(page, name).getByText(reason).waitFor();
  expect(await chip(page, archive.name).getByRole("alert").textContent()).toBe((await answer.json()).error.message);

  await choose(
    page,
    await phonePhoto(page),
    sample("Screenshot 10.41.png", screenshot),
    small("bmp"),
    small("avif"),
    pdf("Report.pdf", "Sales rose in March"),
    pdf("Scan.pdf"),
    sample("Zürich & co.csv", Buffer.from("\ufeffBMW;Größe\r\n1;2", "utf16le")),
    sample("last.txt", "The eighth"),
    sample("over.txt", "The ninth"),
  );
  await page.getByText("A message takes 8 files at most. 1 was left out.").waitFor();
  await chip(page, "Scan.pdf").getByText("No text in it").waitFor();
  await send(page, "Read these");
  await page.getByText("Not sent. Remove what could not be attached").waitFor();
  await expectAccessibleInBothThemes(page);
  for (const { name } of [...refused.map(([file]) => file), archive]) await button(page, `Remove ${name}`).click();
  await composer(page).press("Enter");
  await page.getByText("OK", { exact: true }).waitFor();
  expect(await chips(page).count()).toBe(0);

  const prompt = await lastPrompt();
  for (const text of ["Read these", "Sales rose in March", "BMW;Größe", "The eighth"]) expect(prompt).toContain(text);
  const images = prompt.match(/data:image\/[^"]+/g) ?? [];
  expect(images[1]).toBe(`data:image/png;base64,${screenshot.toString("base64")}`);
  expect(Buffer.from(images[0]?.split(",")[1] ?? "", "base64").includes("Exif")).toBe(false);
  const seen = await page.evaluate(async (urls) => {
    const images = urls.map((src) => Object.assign(new Image(), { src }));
    await Promise.all(images.map((image) => image.decode()));
    return images.map((image) => {
      const context = new OffscreenCanvas(1, 1).getContext("2d") as OffscreenCanvasRenderingContext2D;
      context.drawImage(image, 4 - image.width, -4);
      const topRight = [...context.getImageData(0, 0, 1, 1).data.slice(0, 3)];
      return `${image.width}x${image.height} ${["red", "green", "blue"][topRight.indexOf(Math.max(...topRight))]}`;
    });
  }, images);
  expect(seen).toEqual(["1732x2309 red", "800x600 blue", "24x16 green", "24x16 green"]);

  const message = page.getByRole("article", { name: "You" });
  await message.getByText("No text in it").waitFor();
  await expectAccessibleInBothThemes(page);
  await message.getByRole("button", { name: "IMG_0412.JPG" }).click();
  await page.getByRole("dialog", { name: "IMG_0412.JPG" }).waitFor();
  await page.keyboard.press("ArrowRight");
  const large = page.getByRole("dialog", { name: "Screenshot 10.41.png" }).locator("img");
  await expect.poll(() => large.evaluate((image: HTMLImageElement) => image.naturalWidth)).toBe(800);
  await expectAccessibleInBothThemes(page);
  await page.keyboard.press("Escape");
  await message.getByRole("button", { name: "Report.pdf" }).click();
  await page.getByRole("dialog").getByText("Sales rose in March").waitFor();
  await expectAccessibleInBothThemes(page);
  await page.keyboard.press("Escape");
  const [download] = await Promise.all([
    page.waitForEvent("download"),
    message.getByRole("link", { name: "Download Report.pdf" }).click(),
  ]);
  expect(await readFile(await download.path())).toEqual(pdf("Report.pdf", "Sales rose in March").buffer);
});

test("beside an app, a drop and a paste attach, but text that comes with a picture of itself stays text", async () => {
  const { apps } = await stack.server.api<{ apps: { id: string }[] }>("GET", "/api/apps");
  const page = await stack.openPage({
    path: `/apps/${apps[0]?.id}`,
    permissions: ["clipboard-read", "clipboard-write"],
  });
  const [folder, file] = [join(stack.server.dataFolder, "../Invoices"), join(stack.server.dataFolder, "../notes.md")];
  await Promise.all([mkdir(folder), writeFile(file, "Dropped notes")]);
  await composer(page).waitFor();
  const input = await page.context().newCDPSession(page);
  const drag = (type: "dragEnter" | "dragOver" | "drop") =>
    input.send("Input.dispatchDragEvent", {
      type,
      x: 1300,
      y: 200,
      data: { items: [], files: [folder, file], dragOperationsMask: 1 },
    });
  await drag("dragEnter");
  await drag("dragOver");
  await page.getByText("Drop to attach").waitFor();
  await expectAccessibleInBothThemes(page);
  await drag("drop");
  await chip(page, "Invoices").getByText("This is a folder").waitFor();
  expect(await page.getByText("Drop to attach").isVisible()).toBe(false);
  await button(page, "Remove Invoices").click();

  const png = [...(await picture(page, "image/png", 40, 20))];
  async function paste(texts: Record<string, string>) {
    await page.evaluate(
      ({ png, texts }) => {
        const image = new Blob([new Uint8Array(png)], { type: "image/png" });
        return navigator.clipboard.write([new ClipboardItem({ ...texts, "image/png": image })]);
      },
      { png, texts },
    );
    await composer(page).press("ControlOrMeta+V");
  }
  await paste({ "text/plain": "Tea\t3", "text/html": "<table><tr><td>Tea</td><td>3</td></tr></table>" });
  await expect.poll(() => composer(page).inputValue()).toBe("Tea\t3");
  await paste({});
  await paste({ "text/plain": "https://site.invalid/a.png", "text/html": '<img src="https://site.invalid/a.png">' });
  await expect.poll(() => chips(page).locator("bdi").allTextContents()).toEqual(["notes.md", "image.png", "image.png"]);
  expect(await composer(page).inputValue()).toBe("Tea\t3");
  await composer(page).press("Enter");
  await page.getByText("OK", { exact: true }).waitFor();
  expect(await lastPrompt()).toContain("Dropped notes");
});

test("on a phone, a send waits for its upload, a broken one is tried again, and a withdrawn one returns", async () => {
  const page = await stack.openPage({ viewport: { width: 390, height: 800 }, hasTouch: true, isMobile: true });
  let release = () => {};
  const released = new Promise<void>((done) => (release = done));
  await page.route(/api\/uploads\?/, (route) => released.then(() => route.continue()));
  await page.route(/api\/uploads\?/, (route) => route.abort(), { times: 1 });

  await button(page, "Attach files").tap();
  const [camera] = await Promise.all([
    page.waitForEvent("filechooser"),
    page.getByRole("menuitem", { name: "Take a photo" }).tap(),
  ]);
  expect(await camera.element().getAttribute("capture")).toBe("environment");
  await camera.setFiles(sample("photo.jpg", await picture(page, "image/jpeg", 60, 40)));
  await page.getByText("The upload broke off").waitFor();
  await button(page, "Try photo.jpg again").tap();
  await page.getByRole("progressbar", { name: "Uploading photo.jpg" }).waitFor({ state: "attached" });
  await stack.model.reply([{ text: "Looking" }, { gate: "phone" }]);
  await button(page, "Send").tap();
  await page.getByText("as soon as its files are uploaded").waitFor();
  await expectAccessibleInBothThemes(page);
  release();
  await page.getByText("Looking").waitFor();
  expect(await lastPrompt()).toContain("data:image/jpeg");

  await page.locator(".composer input[type=file]").setInputFiles(sample("later.txt", "Taken back"));
  await button(page, "Send").tap();
  await page.getByRole("list", { name: "Queued" }).getByText("later.txt").waitFor();
  await button(page, "Withdraw").tap();
  await uploaded(page, "later.txt");
  await stack.model.release("phone");
  await button(page, "Send").tap();
  await expect.poll(lastPrompt).toContain("Taken back");
});

test("a draft and its files outlast their tab, but not their thread or a sign-out", async () => {
  const first = await stack.openPage();
  await send(first, "Hello");
  const id = await threadId(first);
  await composer(first).fill("Half a thought");
  const expiring = first.waitForResponse(/name=old/).then((response) => response.json());
  await choose(first, sample("kept.txt", "Kept words"), sample("old.txt", "Old words"));
  await Promise.all([uploaded(first, "kept.txt"), uploaded(first, "old.txt")]);
  await stack.server.api("DELETE", `/api/uploads/${(await expiring).id}`);
  const page = await openTab(first, "/");
  await first.close();
  expect(await composer(page).inputValue()).toBe("");
  await page.goto(`/threads/${id}`);
  expect(await composer(page).inputValue()).toBe("Half a thought");
  await chip(page, "old.txt").getByText("no longer has this file").waitFor();
  await button(page, "Remove old.txt").click();

  // A second tab follows until it is typed in, and neither then changes the other.
  const other = await openTab(page, `/threads/${id}`);
  await composer(page).fill("A whole thought");
  await expect.poll(() => composer(other).inputValue()).toBe("A whole thought");
  await composer(other).fill("Another idea");
  await page.reload();
  expect(await composer(page).inputValue()).toBe("A whole thought");
  await composer(page).press("Enter");
  await expect.poll(lastPrompt).toContain("Kept words");
  await expect.poll(() => chips(other).count()).toBe(0);
  expect(await composer(other).inputValue()).toBe("Another idea");
  await other.close();

  // Deleted elsewhere while no tab is open.
  await page.goto("/healthz");
  expect(JSON.stringify(await page.context().storageState())).toContain("Another idea");
  await stack.server.api("DELETE", `/api/threads/${id}`);
  await page.goto("/");
  await expect.poll(() => stored(page)).not.toContain("Another idea");

  await composer(page).fill("Not for the next person");
  await page.getByRole("link", { name: "Settings" }).click();
  await Promise.all([page.waitForEvent("load"), button(page, "Sign out").click()]);
  expect(await stored(page)).not.toContain("next person");
});
