/** The chart as a file: through the host, or for the person to copy where the host cannot download. */

import { csvOf } from "./csv.ts";
import { button, element } from "./dom.ts";
import type { ExportedFile } from "./host.ts";
import type { Subject } from "./plot.ts";
import { draw, labelPlan } from "./scene.ts";
import type { Sheet } from "./sheet.ts";

const PICTURE = { width: 960, height: 540, titleAndLegend: 140 };

function fileName({ chart }: Sheet, extension: string): string {
  const words = chart.title.toLowerCase().match(/[\p{L}\p{M}\p{N}]+/gu) ?? ["chart"];
  return `${Array.from(words.join("-")).slice(0, 60).join("")}.${extension}`;
}

export function csvFile(sheet: Sheet): ExportedFile {
  return { name: fileName(sheet, "csv"), mimeType: "text/csv", text: csvOf(sheet) };
}

/** The series and the range that are on show, at one size whatever the frame's is. */
export function pngFile(subject: Subject): ExportedFile {
  const { width } = PICTURE;
  const needed = labelPlan({ ...subject, width })?.sidewaysHeight ?? 0;
  const height = Math.max(PICTURE.height, needed + PICTURE.titleAndLegend);
  const drawing = draw({ ...subject, width, height }, "picture");
  const blob = drawing.canvas.toDataURL("image/png").split(",")[1] ?? "";
  drawing.destroy();
  return { name: fileName(subject.sheet, "png"), mimeType: "image/png", blob };
}

export function offerToCopy(file: ExportedFile): void {
  const content =
    "text" in file
      ? element("textarea", { readonly: "", wrap: "off", "aria-label": "CSV" }, file.text.slice(1))
      : element("img", { alt: "The chart", src: `data:${file.mimeType};base64,${file.blob}` });
  const advice = "text" in file ? "Copy the text instead." : "Copy or save the picture from its menu instead.";
  const close = button(() => dialog.close(), "Close");
  const header = element("header", {}, element("p", {}, `This app cannot download files here. ${advice}`), close);
  const dialog = element("dialog", { "aria-label": file.name }, header, content);
  dialog.addEventListener("close", () => dialog.remove());
  document.body.append(dialog);
  dialog.showModal();
  if (content instanceof HTMLTextAreaElement) {
    content.focus();
    content.setSelectionRange(0, content.value.length, "backward");
  }
}
