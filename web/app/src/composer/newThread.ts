// The composer holds an agent, a folder, switches and a draft before there is a thread to hold them.

import { agents, defaultAgent, findAgent, pickedAgent } from "../agents/agents";
import { pickedFolders } from "../agents/folders";
import { isOpen, navigate, threadPath } from "../router";
import { copyEarlySwitches, forgetEarlySwitches } from "../switches/switches";
import { createThread, deleteThread } from "../thread/threads";
import { draftOf, NEW_THREAD } from "./draft";

/** It fails sooner than start a thread with tools that the person switched off. */
export async function createComposedThread(): Promise<string> {
  const agent = findAgent(agents.get(), pickedAgent.get()) ?? defaultAgent(agents.get());
  const threadId = await createThread(agent?.id, agent?.folders && pickedFolders.get().get(agent.id));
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
