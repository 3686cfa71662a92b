import type { Attachment } from "@sidelight/client";
import { formatBytes, formatCounted } from "../format";

export const SCAN_NOTE = "No text in it. Only some models read scans.";

export function isScan({ format, textHash }: Attachment): boolean {
  return format === "pdf" && textHash === undefined;
}

export function describeFile({ format, pages, bytes }: Attachment): string {
  const kind = { image: "Image", pdf: "PDF", text: "Text" }[format];
  return [kind, pages && formatCounted(pages, "page"), formatBytes(bytes)].filter(Boolean).join(" · ");
}
