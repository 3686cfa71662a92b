import type { BrowserCode } from "@sidelight/client";

/** A failure whose message is written for the model. */
export class StepError extends Error {
  constructor(
    message: string,
    readonly code: BrowserCode = "EXECUTION_ERROR",
  ) {
    super(message);
  }
}
