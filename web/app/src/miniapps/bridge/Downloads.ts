import { Store } from "@sidelight/client";
import { INVALID_PARAMS, isRecord, type Params, RpcError } from "@sidelight/frames/rpc";
import { downloadsIn, fileName } from "../../views/apps/downloads";
import { DOWNLOAD_REFUSED } from "./protocol";

const TYPES = ["pdf", "png", "jpg", "jpeg", "csv", "txt", "md", "json"];
const MAX_BYTES = 50 * 2 ** 20;
const MAX_URI_CHARS = 2048;
const PROMPT_MS = 120_000;
const COOL_DOWN_MS = 5000;

export interface DownloadPrompt {
  file: File;
  /** True also saves the file. */
  settle(save: boolean): void;
}

/** Asks the person before an app saves a file. It outlives documents, so that a reload does not end a cool-down. */
export class Downloads {
  readonly prompt = new Store<DownloadPrompt | undefined>(undefined);
  #isBusy = false;
  #coolUntil = -Infinity;

  constructor(private readonly save: (file: File) => void) {}

  /** `withdrawn` is raised when the document goes or takes its request back. */
  async request(params: Params, withdrawn: AbortSignal): Promise<Params> {
    // Never replaced, or the app could swap the file between the person's reading and their click.
    if (this.#isBusy) throw refused("Another download is waiting for an answer");
    if (performance.now() < this.#coolUntil) throw refused("The last download was refused a moment ago");
    this.#isBusy = true;
    try {
      const ending = await this.#ask(await fileIn(params), withdrawn);
      if (ending === "approved") return {};
      this.#coolUntil = performance.now() + COOL_DOWN_MS;
      throw refused(`The download was not saved: ${ending}`);
    } finally {
      this.#isBusy = false;
    }
  }

  #ask(file: File, withdrawn: AbortSignal): Promise<string> {
    return new Promise((resolve) => {
      if (withdrawn.aborted) return resolve("navigated");
      const end = (ending: string): void => {
        if (this.prompt.get() !== prompt) return;
        clearTimeout(expiry);
        withdrawn.removeEventListener("abort", withdraw);
        this.prompt.set(undefined);
        if (ending === "approved") this.save(file);
        resolve(ending);
      };
      const prompt: DownloadPrompt = { file, settle: (save) => end(save ? "approved" : "declined") };
      const expiry = setTimeout(end, PROMPT_MS, "expired");
      const withdraw = (): void => end("navigated");
      withdrawn.addEventListener("abort", withdraw);
      this.prompt.set(prompt);
    });
  }
}

async function fileIn({ contents }: Params): Promise<File> {
  const block: unknown = Array.isArray(contents) && contents.length === 1 ? contents[0] : undefined;
  const resource = isRecord(block) && block.type === "resource" ? block.resource : undefined;
  if (!isRecord(resource)) throw new RpcError(INVALID_PARAMS, "contents must hold exactly one resource");
  const { uri, text, blob } = resource;
  if (typeof uri !== "string" || uri.length > MAX_URI_CHARS) {
    throw new RpcError(INVALID_PARAMS, `uri must be a string of at most ${MAX_URI_CHARS} characters`);
  }
  // The name decides what opens the file, so the claimed `mimeType` counts for nothing.
  const name = fileName(uri).toLowerCase();
  if (!TYPES.some((type) => name.endsWith(`.${type}`))) throw refused(`The file must be one of ${TYPES.join(", ")}`);

  const tooLarge = refused(`A file can have at most ${MAX_BYTES} bytes`);
  // So that what cannot fit is not decoded.
  if ([text, blob].some((body) => typeof body === "string" && body.length > MAX_BYTES * 1.5)) throw tooLarge;
  const [file] = (await downloadsIn([{ resource }], () => Promise.resolve({}))) as [File];
  if (file.size > MAX_BYTES) throw tooLarge;
  return file;
}

function refused(message: string): RpcError {
  return new RpcError(DOWNLOAD_REFUSED, message);
}
