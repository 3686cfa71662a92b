import { StepError } from "../page/error.ts";
import { Frame } from "./Frame.ts";
import type { Run } from "./Run.ts";
import { Table } from "./Table.ts";

const workingTabs = new Table<number>("workingTabs", 500);
const openedTabs = new Table<true>("openedTabs", 500);

export interface Tab {
  id: number;
  url: string;
  title: string;
  isLoading: boolean;
  isActive: boolean;
  isAsleep: boolean;
}

function fromChrome({ id = -1, url, pendingUrl, title = "", status, active }: chrome.tabs.Tab): Tab {
  return {
    id,
    url: url || pendingUrl || "",
    title,
    isLoading: status === "loading",
    isActive: active,
    isAsleep: status === "unloaded",
  };
}

export function tabWithId(id: number): Promise<Tab | undefined> {
  return chrome.tabs.get(id).then(fromChrome, () => undefined);
}

/** All that are not off limits, starting with the one that was used last. */
export async function usableTabs(run: Run): Promise<Tab[]> {
  const all = await chrome.tabs.query({});
  const tabs = all.sort((a, b) => (b.lastAccessed ?? 0) - (a.lastAccessed ?? 0)).map(fromChrome);
  const verdicts = await Promise.all(tabs.map(({ url }) => run.judge(url)));
  return tabs.filter((_, index) => verdicts[index] !== "offLimits");
}

/** The tab that the thread has settled on, if it is still open. */
export async function ownTab(run: Run): Promise<Tab | undefined> {
  const id = await workingTabs.get(run.task.threadId);
  return id === undefined ? undefined : tabWithId(id);
}

export async function workingTab(run: Run): Promise<Tab | undefined> {
  return (await ownTab(run)) ?? (await usableTabs(run))[0];
}

export async function requireWorkingTab(run: Run): Promise<Tab> {
  const tab = await workingTab(run);
  if (!tab) throw new StepError("No tab shows a website that can be used. Open one with open_tab.");
  return tab;
}

export function workIn(run: Run, tabId: number): Promise<void> {
  return workingTabs.set(run.task.threadId, tabId);
}

export function noteOpened(tabId: number): Promise<void> {
  return openedTabs.set(tabId, true);
}

export async function wasOpenedByTask(tabId: number): Promise<boolean> {
  return (await openedTabs.get(tabId)) ?? false;
}

/** The working tab's top frame, which is granted. */
export async function workingPage(run: Run): Promise<Frame> {
  const tab = await requireWorkingTab(run);
  const page = await Frame.top(run, tab.id);
  await run.require(page?.url ?? tab.url);
  if (!page) throw new StepError("The tab has not loaded its page. Wait, or wake it with focus_tab.");
  await workIn(run, tab.id);
  return page;
}
