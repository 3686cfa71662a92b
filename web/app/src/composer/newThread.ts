// The composer holds an agent, a folder, switches, a browser and a draft before there is a thread to hold them.

import { agents, defaultAgent, findAgent, pickedAgent } from "../agents/agents";
import { pickedFolders } from "../agents/folders";
import { trayOf } from "../attachments/tray";
import { copyEarlyDevice, earlyDevice } from "../browser/devices";
import { appPath, isOpen, navigate, openAppId, threadPath } from "../router";
import { copyEarlySwitches, forgetEarlySwitches } from "../switches/switches";
import { createThread, deleteThread, liveThread } from "../thread/threads";
import { draftOf, NEW_THREAD } from "./draft";

/** It fails sooner than start a thread with tools that the person switched off, or in the wrong browser. */
export async function createComposedThread(appId: string | undefined): Promise<string> {
  const agent = findAgent(agents.get(), pickedAgent.get()) ?? defaultAgent(agents.get());
  const threadId = await createThread(agent?.id, agent?.folders && pickedFolders.get().get(agent.id), appId);
  try {
    await Promise.all([copyEarlySwitches(threadId), copyEarlyDevice(threadId)]);
  } catch (error) {
    await deleteThread(threadId).catch(() => undefined);
    throw error;
  }
  return threadId;
}

/** Opens the thread, unless the person has gone elsewhere. */
export function moveComposerTo(threadId: string): void {
  forgetEarlySwitches();
  earlyDevice.set(undefined);
  const state = liveThread(threadId).state.get();
  const appId = state.phase === "ready" ? state.thread.appId : undefined;
  if (!isOpen(undefined) || appId !== openAppId()) return;
  draftOf(threadId).set({ ...draftOf(NEW_THREAD).get(), waiting: false });
  draftOf(NEW_THREAD).set({ text: "" });
  trayOf(threadId).set(trayOf(NEW_THREAD).get());
  trayOf(NEW_THREAD).set([]);
  if (appId === undefined) navigate(threadPath(threadId));
  else navigate(appPath(appId, threadId), { replace: true });
}
