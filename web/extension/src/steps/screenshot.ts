import type { Box } from "../page/covers.ts";
import { StepError } from "../page/error.ts";
import { describeTab } from "./aftermath.ts";
import { attach, send } from "./debugging.ts";
import { Frame, ignoreStepError } from "./Frame.ts";
import type { Result, Run } from "./Run.ts";
import { workingPage } from "./workingTab.ts";

const WIDEST = 1280;
const ATTEMPTS = 3;

function intersect(a: Box, b: Box): Box {
  const [x, y] = [Math.max(a.x, b.x), Math.max(a.y, b.y)];
  const [right, bottom] = [Math.min(a.x + a.width, b.x + b.width), Math.min(a.y + a.height, b.y + b.height)];
  return { x, y, width: right - x, height: bottom - y };
}

/** A frame is covered whole unless it is known to be granted. */
async function survey(frame: Frame): Promise<{ view: { x: number; y: number; width: number }; boxes: Box[] }> {
  await frame.introduceChildren();
  const { view, secrets: boxes, frames } = await frame.call("covers");
  for (const { box, inner } of frames) {
    const child = frame.children.find(({ id }) => id === inner?.frameId);
    const within = child && (await child.verdict()) === "granted" && (await survey(child).catch(ignoreStepError));
    if (!inner || !within) {
      boxes.push(box);
      continue;
    }
    const { scale } = inner;
    for (const { x, y, width, height } of within.boxes) {
      const placed = { x: inner.x + x * scale, y: inner.y + y * scale, width: width * scale, height: height * scale };
      boxes.push(intersect(placed, box));
    }
  }
  return { view, boxes: boxes.filter(({ width, height }) => width > 0 && height > 0) };
}

/** The covers are painted on the picture, where the page cannot move them. */
async function paint(jpeg: string, { view, boxes }: Awaited<ReturnType<typeof survey>>): Promise<string> {
  const picture = await createImageBitmap(new Blob([Uint8Array.from(atob(jpeg), (byte) => byte.charCodeAt(0))]));
  const width = Math.min(picture.width, WIDEST);
  const canvas = new OffscreenCanvas(width, Math.round((picture.height * width) / picture.width));
  const pen = canvas.getContext("2d");
  if (!pen) throw new StepError("The screenshot could not be drawn.");
  pen.drawImage(picture, 0, 0, canvas.width, canvas.height);
  pen.scale(width / view.width, width / view.width);
  pen.fillStyle = "#808080";
  for (const box of boxes) pen.fillRect(box.x - view.x - 2, box.y - view.y - 2, box.width + 4, box.height + 4);
  const bytes = new Uint8Array(await (await canvas.convertToBlob({ type: "image/jpeg", quality: 0.7 })).arrayBuffer());
  return btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
}

export async function screenshot(run: Run): Promise<Result> {
  for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
    const page = await workingPage(run);
    if (!(await attach(run, page.tabId))) {
      throw new StepError("A screenshot needs the debugger, which cannot attach to this tab. Use outline.");
    }
    const before = await survey(page);
    const { data } = await send<{ data: string }>(run, page.tabId, "Page.captureScreenshot", {
      format: "jpeg",
      quality: 90,
    });
    // Only if the same documents have the same covers afterwards is it known what the picture shows.
    const pageAfter = await Frame.top(run, page.tabId);
    if (pageAfter?.documentId !== page.documentId) continue;
    if (JSON.stringify(await survey(pageAfter)) !== JSON.stringify(before)) continue;

    const note = before.boxes.length > 0 ? "\nGrey boxes cover secrets and frames that are not granted." : "";
    return {
      text: `Took a screenshot. ${await describeTab(run, page.tabId)}${note}`,
      screenshot: await paint(data, before),
    };
  }
  throw new StepError("The page keeps moving, so its secrets and foreign frames cannot be covered. Try again.");
}
