import type { Message, Thread } from "@sidelight/client";
import { useEffect, useEffectEvent, useRef, useState } from "react";
import { api, newClientId } from "../api";
import { draftMessage, focusComposer } from "../composer/draft";
import { recall, remember } from "../storage";
import { loadedThread } from "../thread/threads";
import { toast } from "../ui/toast";
import { type Action, useAction } from "../ui/useAction";
import { closeEdit, openEdits } from "./edits";
import { filesOf, quotesOf, textOf } from "./text";

export interface Edit {
  text: string;
  /** Indexes among the message's quotes. */
  droppedQuotes: number[];
  /** Ids of its files. */
  droppedFiles: string[];
  /** It stays until something is changed, so that sending again after a lost answer sends once. */
  clientId: string;
}

interface Editing extends Pick<Action, "busy" | "problem"> {
  edit: Edit;
  change: (change: Partial<Edit>) => void;
  send: () => void;
}

export function useEdit(threadId: string, message: Message): Editing {
  const key = `edit.${message.id}`;
  const [edit, setEdit] = useState(() => recallEdit(key) ?? untouched(message));
  const { busy, problem, run } = useAction();
  const inFlight = useRef(false);
  const lastRewind = useRef(loadedThread(threadId)?.rewoundAt);

  // A rewind that leaves the message in place does not count.
  useEffect(() => {
    const thread = loadedThread(threadId);
    if (thread?.messages.some(({ id }) => id === message.id)) lastRewind.current = thread.rewoundAt;
  });

  /** Something else has replaced the message, so what was typed needs another place. */
  function rescue(): void {
    if (!openEdits.get().includes(message.id)) return;
    closeEdit(message.id);
    if (edit.text === textOf(message) || hasArrived(loadedThread(threadId), edit)) return;
    draftMessage(threadId, edit.text);
    toast("The message that you were editing has been replaced. Your text is in the composer.");
  }

  const onGone = useEffectEvent(() => {
    if (!inFlight.current && loadedThread(threadId)?.rewoundAt !== lastRewind.current) rescue();
  });
  useEffect(() => () => onGone(), []);

  function change(changed: Partial<Edit>): void {
    const next = { ...edit, ...changed, clientId: newClientId() };
    remember("sessionStorage", key, JSON.stringify(next));
    setEdit(next);
  }

  async function deliver(): Promise<void> {
    const { text, clientId, droppedQuotes, droppedFiles } = edit;
    const quotes = quotesOf(message).filter((_, index) => !droppedQuotes.includes(index));
    const attachments = filesOf(message).flatMap(({ id }) => (droppedFiles.includes(id) ? [] : id));
    inFlight.current = true;
    try {
      await api.send(threadId, { text, quotes, attachments, clientId, replaces: message.id });
      closeEdit(message.id);
      focusComposer();
    } catch (error) {
      if (loadedThread(threadId)?.rewoundAt === lastRewind.current) throw error;
      rescue();
    } finally {
      inFlight.current = false;
    }
  }

  return { edit, change, send: () => run(deliver), busy, problem };
}

function untouched(message: Message): Edit {
  return { text: textOf(message), droppedQuotes: [], droppedFiles: [], clientId: newClientId() };
}

function recallEdit(key: string): Edit | undefined {
  const stored = recall("sessionStorage", key);
  return stored === undefined ? undefined : (JSON.parse(stored) as Edit);
}

function hasArrived(thread: Thread | undefined, { clientId }: Edit): boolean {
  return thread?.messages.some((message) => message.clientId === clientId) ?? false;
}
