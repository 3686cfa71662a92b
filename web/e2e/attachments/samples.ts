import { readFileSync } from "node:fs";
import type { Page } from "playwright-core";

export interface Sample {
  name: string;
  mimeType: string;
  buffer: Buffer;
}

/** With no type, as a system that does not know the extension hands it over. */
export function sample(name: string, content: string | Buffer): Sample {
  return { name, mimeType: "application/octet-stream", buffer: Buffer.from(content) };
}

/** 24 by 16 pixels of green. */
export function small(extension: "avif" | "bmp" | "heic"): Sample {
  return sample(`${extension}-image.${extension}`, readFileSync(new URL(`small.${extension}`, import.meta.url)));
}

/** Red on the left and blue on the right. */
export async function picture(page: Page, type: string, width: number, height: number): Promise<Buffer> {
  const url = await page.evaluate(
    ({ type, width, height }) => {
      const canvas = Object.assign(document.createElement("canvas"), { width, height });
      const context = canvas.getContext("2d") as CanvasRenderingContext2D;
      for (const [half, colour] of ["red", "blue"].entries()) {
        context.fillStyle = colour;
        context.fillRect((half * width) / 2, 0, width / 2, height);
      }
      return canvas.toDataURL(type);
    },
    { type, width, height },
  );
  return Buffer.from(url.slice(url.indexOf(",") + 1), "base64");
}

/** As a phone that is held upright saves it: on its side, with EXIF orientation 6. Seen rightly, red is on top. */
export async function phonePhoto(page: Page): Promise<Sample> {
  const jpeg = await picture(page, "image/jpeg", 4032, 3024);
  const exif = Buffer.from("ffe10022457869660000" + "4d4d002a000000080001" + "01120003000000010006000000000000", "hex");
  return sample("IMG_0412.JPG", Buffer.concat([jpeg.subarray(0, 2), exif, jpeg.subarray(2)]));
}

/** One page. With no text, it has only a drawing, as a scan has. */
export function pdf(name: string, text?: string): Sample {
  const content = text ? `BT /F1 12 Tf 72 720 Td (${text}) Tj ET` : "72 72 200 200 re f";
  const objects = [
    "<< /Type /Catalog /Pages 2 0 R >>",
    "<< /Type /Pages /Kids [3 0 R] /Count 1 >>",
    "<< /Type /Page /Parent 2 0 R /MediaBox [0 0 612 792] /Contents 4 0 R /Resources << /Font << /F1 5 0 R >> >> >>",
    `<< /Length ${content.length} >>\nstream\n${content}\nendstream`,
    "<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica /Encoding /WinAnsiEncoding >>",
  ];
  let body = "%PDF-1.4\n";
  let table = "xref\n0 6\n0000000000 65535 f \n";
  for (const [index, object] of objects.entries()) {
    table += `${String(body.length).padStart(10, "0")} 00000 n \n`;
    body += `${index + 1} 0 obj\n${object}\nendobj\n`;
  }
  return sample(name, `${body}${table}trailer\n<< /Size 6 /Root 1 0 R >>\nstartxref\n${body.length}\n%%EOF\n`);
}
