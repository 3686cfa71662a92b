import { type AgentInfo, ApiError, Store } from "@sidelight/client";
import { api } from "../api";
import { recall, remember } from "../storage";
import { isAllowed } from "./paths";

const REMEMBERED_FOLDERS = 5;

/** By agent: the folder picked for its next new thread. */
export const pickedFolders = new Store<ReadonlyMap<string, string>>(new Map());

/** Latest first. */
export function recentFolders(agent: AgentInfo): string[] {
  const stored = recall("localStorage", `folders.${agent.id}`)?.split("\0") ?? [];
  return stored.filter((folder) => isAllowed(folder, agent.folders ?? []));
}

/** Moves the thread there. With no thread, it is where the next one will start. */
export async function pickFolder(agent: AgentInfo, threadId: string | undefined, folder: string): Promise<void> {
  const others = recentFolders(agent).filter((other) => other !== folder);
  try {
    // Listing it shows now, and not at the first message, that a remembered folder has gone.
    await (threadId === undefined ? api.folders(agent.id, folder) : api.updateThread(threadId, { folder }));
  } catch (error) {
    if (error instanceof ApiError && error.status === 400) rememberFolders(agent, others);
    throw error;
  }
  if (threadId === undefined) pickedFolders.update((picked) => new Map(picked).set(agent.id, folder));
  if (!agent.folders?.includes(folder)) rememberFolders(agent, [folder, ...others]);
}

function rememberFolders(agent: AgentInfo, folders: string[]): void {
  // The one character that no path can hold.
  remember("localStorage", `folders.${agent.id}`, folders.slice(0, REMEMBERED_FOLDERS).join("\0"));
}
