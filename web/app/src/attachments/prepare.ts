import type { Limits } from "@sidelight/client";
import { formatBytes } from "../format";
import { type ImageKind, imageKindOf } from "./imageKinds";

/** Models shrink what is larger. A limit on the area, not the side, keeps a long screenshot legible. */
const MAX_PIXELS = 4_000_000;
/** The server's limit. */
const MAX_SIDE = 8_000;
const JPEG_QUALITY = 0.88;
const SHRINK_STEP = 0.75;
const HEAD_BYTES = 32_768;
const TAKEN_AS_THEY_ARE: ImageKind[] = ["PNG", "JPEG", "GIF", "WebP"];

/** The file as the server takes it. It throws a sentence for one that cannot be made so. */
export async function prepare(file: File, limits: Limits): Promise<{ file: File; isImage: boolean }> {
  const head = await readHead(file);
  if (head === "") throw new Error("This file is empty.");
  const kind = imageKindOf(head);
  if (kind) {
    const maxBytes = Math.min(limits.imageBytes, limits.attachmentBytes);
    return { file: await prepareImage(file, kind, /Exif\0|eXIf/.test(head), maxBytes), isImage: true };
  }
  if (file.size > limits.attachmentBytes)
    throw new Error(`This file has ${formatBytes(file.size)}. The limit is ${formatBytes(limits.attachmentBytes)}.`);
  return { file, isImage: false };
}

async function readHead(file: File): Promise<string> {
  try {
    return String.fromCharCode(...new Uint8Array(await file.slice(0, HEAD_BYTES).arrayBuffer()));
  } catch (error) {
    throw new Error("This cannot be read. It may be a folder, or have been moved.", { cause: error });
  }
}

/** Drawing it anew applies the rotation in its EXIF data, which models ignore, and drops the place where it was taken. */
async function prepareImage(file: File, kind: ImageKind, hasExif: boolean, maxBytes: number): Promise<File> {
  const bitmap = await decode(file, kind);
  try {
    const { width, height } = bitmap;
    let scale = Math.min(1, Math.sqrt(MAX_PIXELS / (width * height)), MAX_SIDE / Math.max(width, height));
    if (TAKEN_AS_THEY_ARE.includes(kind) && !hasExif && scale === 1 && file.size <= maxBytes) return file;

    const isPhoto = kind === "JPEG" || kind === "HEIC";
    let blob = await encode(bitmap, scale, isPhoto ? "image/jpeg" : "image/png");
    for (; blob.size > maxBytes && scale * Math.max(width, height) > 1; scale *= SHRINK_STEP)
      blob = await encode(bitmap, scale, "image/jpeg");
    return new File([blob], renamed(file.name, blob.type), { type: blob.type });
  } finally {
    bitmap.close();
  }
}

async function decode(file: File, kind: ImageKind): Promise<ImageBitmap> {
  try {
    return await createImageBitmap(file);
  } catch (error) {
    const problem =
      kind === "HEIC" || kind === "TIFF"
        ? `This browser cannot read ${kind} images. Save it as JPEG or PNG, and attach that.`
        : `This ${kind} image cannot be read. It may be damaged, or too large.`;
    throw new Error(problem, { cause: error });
  }
}

function encode(bitmap: ImageBitmap, scale: number, type: string): Promise<Blob> {
  const side = (length: number): number => Math.max(1, Math.round(length * scale));
  const canvas = new OffscreenCanvas(side(bitmap.width), side(bitmap.height));
  const context = canvas.getContext("2d");
  if (!context) throw new Error("The browser has too little memory left for this image.");
  if (type === "image/jpeg") {
    // What is transparent would turn black.
    context.fillStyle = "white";
    context.fillRect(0, 0, canvas.width, canvas.height);
  }
  context.imageSmoothingQuality = "high";
  context.drawImage(bitmap, 0, 0, canvas.width, canvas.height);
  return canvas.convertToBlob({ type, quality: JPEG_QUALITY });
}

function renamed(name: string, type: string): string {
  const [fitting, extension] = type === "image/png" ? [/\.png$/i, "png"] : [/\.jpe?g$/i, "jpg"];
  return fitting.test(name) ? name : `${name.replace(/\.[a-z]{3,4}$/i, "")}.${extension}`;
}
