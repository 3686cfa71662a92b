import type { Attachment } from "@sidelight/client";
import { fileUrl } from "./addresses";

/** A sent file is an upload no longer, so to return to the composer it must be fetched and attached anew. */
export function fetchSent(threadId: string, attachments: Attachment[]): Promise<File[]> {
  return Promise.all(
    attachments.map(async (attachment) => {
      const response = await fetch(fileUrl(threadId, attachment));
      if (!response.ok) throw new Error(`${attachment.name} could not be taken back. Try again.`);
      return new File([await response.blob()], attachment.name);
    }),
  );
}
