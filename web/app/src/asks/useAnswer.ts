import { ApiError, type AskAnswer } from "@sidelight/client";
import { api } from "../api";
import { focusComposer } from "../composer/draft";
import { useAction } from "../ui/useAction";
import { useUnconsumedEscape } from "../ui/useUnconsumedEscape";
import { noteLateAnswer } from "./LateNote";

export interface Answering {
  answer: (body: AskAnswer) => void;
  /** Why the server refused the last answer. */
  problem: string | undefined;
}

/** Escape gives the `safe` answer, wherever the focus is. An ask that has none names another way out. */
export function useAnswer(askId: string, safe: AskAnswer | (() => void)): Answering {
  const { problem, run } = useAction();
  const answer = (body: AskAnswer): void => run(() => submit(askId, body));
  useUnconsumedEscape(() => (typeof safe === "function" ? safe() : answer(safe)));
  return { answer, problem };
}

async function submit(askId: string, answer: AskAnswer): Promise<void> {
  const hadFocus = Boolean(document.activeElement?.closest(".ask"));
  try {
    await api.answer(askId, answer);
    // The card goes, which would leave the keyboard nowhere.
    if (hadFocus) focusComposer();
  } catch (error) {
    if (!(error instanceof ApiError) || error.status !== 409) throw error;
    // The card is about to go, so it cannot say this itself.
    noteLateAnswer();
  }
}
