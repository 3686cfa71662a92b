import type { Message, Thread } from "@sidelight/client";
import { useEffect, useEffectEvent, useRef, useState } from "react";
import { api, newClientId } from "../api";
import { type DraftFile, returnFiles, trayOf } from "../attachments/tray";
import { draftMessage, editPlace, focusComposer } from "../composer/draft";
import { forgetDraft } from "../composer/forget";
import { recall, remember } from "../storage";
import { loadedThread } from "../thread/threads";
import { toast } from "../ui/toast";
import { type Action, useAction } from "../ui/useAction";
import { useStore } from "../ui/useStore";
import { cancelEdit, closeEdit, openEdits } from "./edits";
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
  /** The files that the message did not have, and their tray's place. */
  added: DraftFile[];
  place: string;
  cancel: () => void;
  change: (change: Partial<Edit>) => void;
  send: () => void;
}

export function useEdit(threadId: string, message: Message): Editing {
  const key = `edit.${message.id}`;
  const [edit, setEdit] = useState(() => recallEdit(key) ?? untouched(message));
  const place = editPlace(threadId, message.id);
  const tray = trayOf(place);
  const added = useStore(tray);
  const uploads = added.flatMap(({ attachment }) => attachment ?? []);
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
    tray.set([]);
    if (hasArrived(loadedThread(threadId), edit)) return;
    returnFiles(threadId, uploads);
    if (edit.text === textOf(message)) return;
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

  // Other files make it another message.
  const onFilesChanged = useEffectEvent(() => change({}));
  useEffect(() => tray.subscribe(() => openEdits.get().includes(message.id) && onFilesChanged()), [tray, message.id]);

  function cancel(): void {
    cancelEdit(message.id);
    forgetDraft(place);
  }

  async function deliver(): Promise<void> {
    const { text, clientId, droppedQuotes, droppedFiles } = edit;
    const quotes = quotesOf(message).filter((_, index) => !droppedQuotes.includes(index));
    const kept = filesOf(message).filter(({ id }) => !droppedFiles.includes(id));
    const attachments = [...kept, ...uploads].map(({ id }) => id);
    inFlight.current = true;
    try {
      await api.send(threadId, { text, quotes, attachments, clientId, replaces: message.id });
      closeEdit(message.id);
      tray.set([]);
      focusComposer();
    } catch (error) {
      if (loadedThread(threadId)?.rewoundAt === lastRewind.current) throw error;
      rescue();
    } finally {
      inFlight.current = false;
    }
  }

  return { edit, added, place, cancel, change, send: () => run(deliver), busy, problem };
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
