import { ApiError, type Attachment, type ErrorBody } from "@sidelight/client";
import { describeError, signedOut } from "../api";
import { currentSession } from "../session/session";
import { uploadUrl } from "./addresses";
import { prepare } from "./prepare";
import { changeFile, type DraftFile } from "./tray";

const GONE = "The server no longer has this file. Attach it again.";

/** One at a time: a decoded photo can take 200 MB, which a phone has only once. */
let preparations: Promise<unknown> = Promise.resolve();

/** Reports to the file's chip as it goes. */
export async function upload(key: string, original: File, signal: AbortSignal): Promise<void> {
  try {
    const preparing = preparations.then(() => {
      signal.throwIfAborted();
      return prepare(original, currentSession().limits);
    });
    preparations = preparing.catch(() => undefined);
    const { file, isImage } = await preparing;
    signal.throwIfAborted();
    changeFile(key, { name: file.name, progress: 0, preview: isImage ? file : undefined });
    const attachment = await post(file, signal, (progress) => changeFile(key, { progress }));
    changeFile(key, { attachment, name: attachment.name });
  } catch (error) {
    const mayPass = error instanceof ApiError && (error.status === 0 || error.status === 429 || error.status >= 500);
    const retry = (): void => {
      changeFile(key, { problem: undefined, retry: undefined, progress: undefined });
      void upload(key, original, signal);
    };
    changeFile(key, { problem: describeError(error), retry: mayPass ? retry : undefined });
  }
}

/** If the request fails, the server drops the upload in a few days anyway. */
export function discard({ cancel, attachment }: DraftFile): void {
  cancel?.();
  if (attachment) fetch(uploadUrl(attachment.id), { method: "DELETE" }).catch(() => undefined);
}

/** A draft can outlast its uploads. */
export async function checkStillThere(key: string, uploadId: string): Promise<void> {
  const response = await fetch(uploadUrl(uploadId)).catch(() => undefined);
  if (response?.status === 404) changeFile(key, { attachment: undefined, problem: GONE });
  await response?.body?.cancel();
}

/** `fetch` tells nothing of an upload's progress. */
async function post(file: File, signal: AbortSignal, onProgress: (share: number) => void): Promise<Attachment> {
  const request = new XMLHttpRequest();
  request.open("POST", new URL(`api/uploads?name=${encodeURIComponent(file.name)}`, document.baseURI));
  request.setRequestHeader("content-type", "application/octet-stream");
  request.responseType = "json";
  request.upload.onprogress = ({ loaded }) => onProgress(loaded / file.size);
  signal.addEventListener("abort", () => request.abort());
  await new Promise((done) => {
    request.onloadend = done;
    request.send(file);
  });

  const { status } = request;
  const answer = request.response as (Attachment & Partial<ErrorBody>) | null;
  if (status >= 200 && status < 300 && answer) return answer;
  if (status === 401) signedOut.set(true);
  throw new ApiError(status, answer?.error?.code ?? "unexpected_answer", answer?.error?.message ?? explain(status));
}

/** For an answer that is not Sidelight's. */
function explain(status: number): string {
  if (status === 0) return "The upload broke off. Check your connection.";
  if (status === 413) return "A proxy in front of Sidelight refuses files of this size.";
  return `The server answered with status ${status}.`;
}
