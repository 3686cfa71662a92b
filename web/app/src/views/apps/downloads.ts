import { INVALID_PARAMS, isRecord, type Params, RpcError } from "@sidelight/frames/rpc";
import { webAddress } from "../links";

const MAX_FILES = 10;
const MAX_NAME_CHARS = 120;
const REVOKE_AFTER_MS = 60_000;

/** What `ui/download-file` asks for. A link to a resource is read from the app's server; one to the web stays a link. */
export async function downloadsIn(
  contents: unknown,
  readResource: (uri: string) => Promise<Params>,
): Promise<(File | URL)[]> {
  const blocks: unknown[] = Array.isArray(contents) ? contents : [];
  if (blocks.length === 0 || blocks.length > MAX_FILES) throw invalid(`contents must list 1 to ${MAX_FILES} files`);
  return Promise.all(
    blocks.map(async (block) => {
      if (!isRecord(block) || typeof block.uri !== "string") return fileOf(isRecord(block) && block.resource);
      const address = webAddress(block.uri);
      if (address) return address;
      const { contents } = await readResource(block.uri);
      return fileOf(Array.isArray(contents) && contents[0]);
    }),
  );
}

function fileOf(resource: unknown): File {
  const { uri, text, blob } = isRecord(resource) ? resource : ({} as Params);
  const body = typeof text === "string" ? text : typeof blob === "string" ? decode(blob) : undefined;
  if (body === undefined) throw invalid("A file needs text or a blob");
  // Its address has the chat's origin, so it must never be a type that the browser would run.
  return new File([body], fileName(typeof uri === "string" ? uri : ""), { type: "application/octet-stream" });
}

function decode(base64: string): Uint8Array<ArrayBuffer> {
  try {
    return Uint8Array.from(atob(base64), (char) => char.charCodeAt(0));
  } catch {
    throw invalid("blob is not base64");
  }
}

/** The end of the URI, with nothing that could hide the file's type or name another folder. */
export function fileName(uri: string): string {
  const path = uri.replace(/[?#].*/s, "").replace(/(%[\da-f]{2})+/gi, (escaped) => {
    const bytes = Uint8Array.from(escaped.split("%").slice(1), (pair) => parseInt(pair, 16));
    return new TextDecoder().decode(bytes);
  });
  const last = path.slice(Math.max(path.lastIndexOf("/"), path.lastIndexOf("\\")) + 1);
  const clean = [
    ...last
      .replace(/\p{C}/gu, "")
      .replace(/[<>:"|?*]/g, "_")
      .replace(/\s+/g, " "),
  ];
  return (
    clean
      .slice(-MAX_NAME_CHARS)
      .join("")
      .replace(/^[. ]+|[. ]+$/g, "") || "download"
  );
}

export function save(file: File): void {
  const href = URL.createObjectURL(file);
  Object.assign(document.createElement("a"), { href, download: file.name }).click();
  setTimeout(() => URL.revokeObjectURL(href), REVOKE_AFTER_MS);
}

function invalid(message: string): RpcError {
  return new RpcError(INVALID_PARAMS, message);
}
