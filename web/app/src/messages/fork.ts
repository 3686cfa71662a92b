import { api } from "../api";
import { focusComposer } from "../composer/draft";
import { isOpen, navigate, pathOf } from "../router";
import { liveThread } from "../thread/threads";
import { confirmToast } from "../ui/toast";

/** Opens a new thread that ends with this message, unless the person has gone elsewhere meanwhile. */
export async function forkFrom(threadId: string, messageId: string): Promise<void> {
  const fork = await api.fork(threadId, { messageId });
  liveThread(fork.id, fork);
  confirmToast("Forked into a new thread. The original is unchanged.");
  if (!isOpen(threadId)) return;
  navigate(pathOf(fork));
  focusComposer();
}
