// The script that the worker injects into granted documents, in the extension's isolated world.

import { watchFields } from "@sidelight/sdk/fields";
import { api, type Reply, type Request } from "./api.ts";
import { StepError } from "./error.ts";

async function answer({ name, args, origin, expires }: Request): Promise<Reply> {
  try {
    // A blank frame is judged by its parent, though another site may have filled it.
    if (self.origin !== origin && self.origin !== "null") {
      throw new StepError("That frame belongs to another site.", "HOST_NOT_ALLOWED");
    }
    if (Date.now() > expires) throw new StepError("The page answered too late.", "EXECUTION_TIMEOUT");
    return { value: await (api[name] as (...args: unknown[]) => unknown)(...args) };
  } catch (error) {
    return error instanceof StepError
      ? { message: error.message, code: error.code }
      : { message: `The page could not be handled: ${String(error)}`, code: "EXECUTION_ERROR" };
  }
}

// A symbol, because an element's id would shadow any name.
const entry = Symbol.for("sidelight.page");
if (!(entry in globalThis)) {
  const serve = async (request: string): Promise<string> =>
    JSON.stringify(await answer(JSON.parse(request) as Request));
  Object.assign(globalThis, { [entry]: serve });
  watchFields();
}
