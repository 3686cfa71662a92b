import { lazy, type ReactNode, useRef, useState } from "react";
import { api, newClientId } from "../api";
import { focusComposer } from "../composer/draft";
import { loadedThread } from "../thread/threads";
import { LazyOverlay } from "../ui/LazyOverlay";
import { toastOnFailure } from "../ui/toast";

const ConfirmDialog = lazy(() => import("../ui/ConfirmDialog"));

interface Retrying {
  /** With no agent, the thread's own answers. */
  retry: (agent?: string) => void;
  /** Asks first, if later messages would go too. */
  dialog: ReactNode;
}

export function useRetry(threadId: string, messageId: string): Retrying {
  const [asked, setAsked] = useState<{ agent: string | undefined }>();
  // An answer can be replaced only once, so a double click or a lost reply must not count twice.
  const clientId = useRef<string>(undefined);
  const close = (): void => setAsked(undefined);

  async function send(agent: string | undefined): Promise<void> {
    await api.retry(threadId, messageId, { agent, clientId: (clientId.current ??= newClientId()) });
    focusComposer();
  }

  function retry(agent?: string): void {
    if (loadedThread(threadId)?.messages.at(-1)?.id === messageId) toastOnFailure(send(agent));
    else setAsked({ agent });
  }

  const dialog = asked && (
    <LazyOverlay onClose={close}>
      <ConfirmDialog title="Retry this answer?" verb="Retry" onConfirm={() => send(asked.agent)} onClose={close}>
        This replaces the answer and all later messages. You can still read them as an earlier version. What tools did
        is not undone.
      </ConfirmDialog>
    </LazyOverlay>
  );
  return { retry, dialog };
}
