import { ApiError } from "@sidelight/client";
import { describeError } from "../api";

/** A failing audio service is nothing that the person can mend. */
export function describeFailure(error: unknown): string {
  const advice =
    error instanceof ApiError && error.code === "voice_failed" ? " If this goes on, ask an admin to check it." : "";
  return describeError(error) + advice;
}
