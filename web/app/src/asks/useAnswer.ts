import { type ActionAnswer, ApiError, type ApprovalAnswer } from "@sidelight/client";
import { api } from "../api";
import { toast } from "../ui/toast";
import { useAction } from "../ui/useAction";
import { useUnconsumedEscape } from "../ui/useUnconsumedEscape";

type Answer = ApprovalAnswer | ActionAnswer;

export interface Answering {
  answer: (body: Answer) => void;
  /** Why the server refused the last answer. */
  problem: string | undefined;
}

/** Escape gives the `safe` answer, wherever the focus is. */
export function useAnswer(askId: string, safe: Answer): Answering {
  const { problem, run } = useAction();
  const answer = (body: Answer): void => run(() => submit(askId, body));
  useUnconsumedEscape(() => answer(safe));
  return { answer, problem };
}

async function submit(askId: string, answer: Answer): Promise<void> {
  try {
    await api.answer(askId, answer);
  } catch (error) {
    if (!(error instanceof ApiError) || error.status !== 409) throw error;
    // The card is about to go, so it cannot say this itself.
    toast("Your answer came too late: that had already been settled.");
  }
}
