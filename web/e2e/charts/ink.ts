import type { FrameLocator } from "playwright-core";

export type Color = [red: number, green: number, blue: number];

/** Touching pixels of one colour. The sides are in pixels of the canvas. */
export interface Mark {
  left: number;
  right: number;
  top: number;
  bottom: number;
  /** The highest pixel of each column, from the left. */
  outline: number[];
}

/** The first series' colour in the light theme, for a chart with no legend. */
export const FIRST_COLOR: Color = [0xdd, 0x6b, 0x20];

/** Until the chart is drawn in its typeface and at its size, in a frame of the height that it asked for. */
export async function untilDrawn(frame: FrameLocator): Promise<void> {
  await frame.locator(".plot").evaluate(async (plot) => {
    do await new Promise(requestAnimationFrame);
    while (
      document.fonts.status !== "loaded" ||
      plot.querySelector("canvas")?.clientWidth !== plot.clientWidth ||
      Math.ceil(document.body.getBoundingClientRect().height) !== innerHeight
    );
  });
}

export async function legendColor(frame: FrameLocator, series: string): Promise<Color> {
  const swatch = frame.getByRole("group", { name: "Series" }).getByRole("button", { name: series }).locator(".swatch");
  const color = await swatch.evaluate((swatch) => getComputedStyle(swatch).color);
  return color.match(/\d+/g)?.map(Number) as Color;
}

/** What is drawn in a colour, from left to right: on the chart's canvas, or in a PNG if one is given as base64. */
export function marksIn(frame: FrameLocator, color: Color, png?: string): Promise<Mark[]> {
  return frame.locator(".plot").evaluate(
    async (plot, { color, png }) => {
      const file = png && new Blob([Uint8Array.from(atob(png), (letter) => letter.charCodeAt(0))]);
      const picture = file ? await createImageBitmap(file) : plot.getElementsByTagName("canvas")[0];
      const { width, height } = picture;
      const copy = new OffscreenCanvas(width, height).getContext("2d");
      if (!copy) throw new Error("No 2D canvas");
      copy.drawImage(picture, 0, 0);
      const { data } = copy.getImageData(0, 0, width, height);
      const inked = new Set<number>();
      for (let at = 0; at < width * height; at++) {
        if (data[at * 4 + 3] > 40 && color.every((part, n) => Math.abs(data[at * 4 + n] - part) < 12)) inked.add(at);
      }

      const marks: Mark[] = [];
      for (const start of inked) {
        const found = [start];
        const [tops, steps] = [new Map<number, number>(), [1, width - 1, width, width + 1]];
        let bottom = 0;
        inked.delete(start);
        for (const at of found) {
          const [x, y] = [at % width, Math.floor(at / width)];
          tops.set(x, Math.min(y, tops.get(x) ?? y));
          bottom = Math.max(bottom, y + 1);
          for (const step of steps) for (const next of [at - step, at + step]) if (inked.delete(next)) found.push(next);
        }
        const left = Math.min(...tops.keys());
        const outline = [...tops].sort(([a], [b]) => a - b).map(([, top]) => top);
        if (found.length > 3) marks.push({ left, right: left + tops.size, top: Math.min(...outline), bottom, outline });
      }
      return marks.sort((a, b) => a.left - b.left);
    },
    { color, png },
  );
}

export async function seriesMarks(frame: FrameLocator, series: string): Promise<Mark[]> {
  return marksIn(frame, await legendColor(frame, series));
}
