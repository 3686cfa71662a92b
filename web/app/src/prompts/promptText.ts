import type { PromptInfo } from "@sidelight/client";
import { api } from "../api";

/** A prompt that was chosen elsewhere, with the arguments that are known so far. */
export interface BegunPrompt {
  prompt: PromptInfo;
  values: Record<string, string>;
}

export async function promptText({ source, name }: PromptInfo, values: Record<string, string>): Promise<string> {
  const { text } = await api.promptText({ source, name, arguments: values });
  if (text.trim() === "") throw new Error("The server gave this prompt no text.");
  return text;
}
