export type ImageKind = "PNG" | "JPEG" | "GIF" | "WebP" | "BMP" | "AVIF" | "HEIC" | "TIFF";

const SIGNATURES: [ImageKind, RegExp][] = [
  ["PNG", /^\x89PNG\r\n/],
  ["JPEG", /^\xff\xd8\xff/],
  ["GIF", /^GIF8[79]a/],
  ["WebP", /^RIFF.{4}WEBP/s],
  // Two letters alone could begin a text.
  ["BMP", /^BM.{13}\0\0\0/s],
  ["AVIF", /^\0\0..ftyp(.{4}){0,7}avi[fs]/s],
  ["HEIC", /^\0\0..ftyp(hei[cxms]|hev[cx]|mif1|msf1)/s],
  ["TIFF", /^(II\*\0|MM\0\*)/],
];

/** By its first bytes, one to a character: names and declared types are often wrong. */
export function imageKindOf(head: string): ImageKind | undefined {
  return SIGNATURES.find(([, signature]) => signature.test(head))?.[0];
}
