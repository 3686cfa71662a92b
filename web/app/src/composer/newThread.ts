// The composer holds an agent, switches and a draft before there is a thread to hold them.

import { agents, findAgent, pickedAgent } from "../agents/agents";
import { isOpen, navigate, threadPath } from "../router";
import { copyEarlySwitches, forgetEarlySwitches } from "../switches/switches";
import { createThread, deleteThread } from "../thread/threads";
import { draftOf, NEW_THREAD } from "./draft";

/** It fails sooner than start a thread with tools that the person switched off. */
export async function createComposedThread(): Promise<string> {
  const threadId = await createThread(findAgent(agents.get(), pickedAgent.get())?.id);
  try {
    await copyEarlySwitches(threadId);
  } catch (error) {
    await deleteThread(threadId).catch(() => undefined);
    throw error;
  }
  return threadId;
}

/** Opens the thread, unless the person has gone elsewhere. */
export function moveComposerTo(threadId: string): void {
  forgetEarlySwitches();
  if (!isOpen(undefined)) return;
  draftOf(threadId).set(draftOf(NEW_THREAD).get());
  draftOf(NEW_THREAD).set({ text: "" });
  navigate(threadPath(threadId));
}
