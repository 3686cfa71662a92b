import type { Attachment } from "@sidelight/client";

export function uploadUrl(id: string): string {
  return new URL(`api/uploads/${encodeURIComponent(id)}`, document.baseURI).href;
}

/** Without a thread, the file has not been sent. */
export function fileUrl(threadId: string | undefined, { id, hash }: Attachment): string {
  if (threadId === undefined) return uploadUrl(id);
  return new URL(`api/threads/${encodeURIComponent(threadId)}/files/${encodeURIComponent(hash)}`, document.baseURI)
    .href;
}
