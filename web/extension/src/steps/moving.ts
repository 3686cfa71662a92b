import { StepError } from "../page/error.ts";
import { Aftermath, describeTab, nameTab } from "./aftermath.ts";
import { attach } from "./debugging.ts";
import { dialogIn } from "./dialogs.ts";
import { DocumentIsGone, ignoreStepError } from "./Frame.ts";
import { frameAt, isNamed, locate } from "./locating.ts";
import { showsText, type StepOf } from "./reading.ts";
import { originOf, type Run } from "./Run.ts";
import { DOCUMENT } from "../page/key.ts";
import {
  noteOpened,
  type Tab,
  tabWithId,
  usableTabs,
  wasOpenedByTask,
  workIn,
  workingPage,
  workingTab,
} from "./workingTab.ts";

const MOST_TABS = 100;
const SCROLL_PIXELS = 600;
const WAIT_MS = 10_000;
const POLL_MS = 100;

async function load(run: Run, tabId: number, url: string): Promise<string> {
  // So that a dialog is seen, and a hidden tab draws its page. A page that hangs can still be left.
  if (!(await dialogIn(tabId))) await attach(run, tabId, 2000).catch(ignoreStepError);
  await workIn(run, tabId);
  const { text, error } = await Aftermath.of(run, tabId, [0], async (aftermath) => {
    await run.require(url);
    await chrome.tabs.update(tabId, { url });
    aftermath.expectLoad();
    return "";
  });
  if (error) throw new StepError(text);
  return text || describeTab(run, tabId);
}

export async function openTab(run: Run, { url }: { url: string }): Promise<string> {
  await run.require(url);
  // In the background, because the person may be working in this window.
  const hasWindow = (await chrome.windows.getAll({ windowTypes: ["normal"] })).length > 0;
  const blank = { url: "about:blank" };
  const tab = hasWindow
    ? await chrome.tabs.create({ ...blank, active: false })
    : (await chrome.windows.create({ ...blank, focused: false }))?.tabs?.[0];
  if (tab?.id === undefined) throw new StepError("Chrome did not open a tab.");
  await noteOpened(tab.id);
  await awaitTab(run, tab.id, 5);
  return load(run, tab.id, url);
}

async function awaitTab(run: Run, tabId: number, pollMs: number): Promise<void> {
  const end = Date.now() + run.within(WAIT_MS);
  while ((await tabWithId(tabId))?.isLoading && Date.now() < end) await run.pause(pollMs);
}

export async function navigate(run: Run, { url }: StepOf<"navigate">): Promise<string> {
  await run.require(url);
  const tab = await workingTab(run);
  // The person's tab on a site that they have not granted is not ours to replace.
  const isOurs = tab && ((await run.judge(tab.url)) === "granted" || (await wasOpenedByTask(tab.id)));
  const isOffLimits = tab && /^https?:/.test(tab.url) && (await run.judge(tab.url)) === "offLimits";
  return isOurs && !isOffLimits ? load(run, tab.id, url) : openTab(run, { url });
}

function isOnHost({ url }: Tab, wanted: string): boolean {
  const { host, hostname, origin } = new URL(url);
  return [host, hostname, origin].includes(wanted.toLowerCase().replace(/\/$/, ""));
}

export async function focusTab(run: Run, { host, tabId }: StepOf<"focus_tab">): Promise<string> {
  const tab =
    tabId === undefined ? (await usableTabs(run)).find((each) => isOnHost(each, host ?? "")) : await tabWithId(tabId);
  if (!tab) throw new StepError("There is no such tab. See list_tabs, or use open_tab.");
  await run.require(tab.url);
  await chrome.tabs.update(tab.id, { active: true });
  await workIn(run, tab.id);
  // Chrome loads a tab anew if it had put it to sleep.
  if (tab.isAsleep) await awaitTab(run, tab.id, POLL_MS);
  return describeTab(run, tab.id);
}

export async function listTabs(run: Run): Promise<string> {
  const [tabs, working] = [await usableTabs(run), await workingTab(run)];
  const lines = tabs.slice(0, MOST_TABS).map(async (tab) => {
    const { id, url } = tab;
    const isGranted = (await run.judge(url)) === "granted";
    const what = isGranted ? nameTab(tab, 60, 100) : `${new URL(originOf(url)).host} (not granted)`;
    return `Tab ${id}: ${what}${id === working?.id ? " (working tab)" : ""}`;
  });
  const rest = tabs.length > MOST_TABS ? [`And ${tabs.length - MOST_TABS} that were used longer ago.`] : [];
  return [...(await Promise.all(lines)), ...rest].join("\n") || "No tab shows a website that can be used.";
}

export async function scroll(run: Run, step: StepOf<"scroll">): Promise<string> {
  const place = await locate(await workingPage(run), step);
  const inner = await frameAt(place);
  const { frame, key } = inner ? { frame: inner, key: DOCUMENT } : place;
  // A hidden page is not told that it has scrolled, and so would load nothing more.
  if (!(await tabWithId(frame.tabId))?.isActive) await attach(run, frame.tabId);
  return frame.call("scroll", key, (step.pixels ?? SCROLL_PIXELS) * (step.direction === "up" ? -1 : 1));
}

export async function wait(run: Run, step: StepOf<"wait">): Promise<string> {
  const { text, ms = WAIT_MS } = step;
  if (text === undefined && !isNamed(step)) {
    await run.pause(ms);
    return `Waited ${ms} ms.`;
  }
  const [start, patience] = [Date.now(), run.within(ms)];
  for (;;) {
    let why = "The text is not shown.";
    const began = Date.now();
    try {
      const place = await locate(await workingPage(run), step);
      if (text === undefined || (await showsText(place, text))) return `It is there, after ${Date.now() - start} ms.`;
    } catch (error) {
      const mayPass =
        error instanceof DocumentIsGone || (error instanceof StepError && error.code === "SELECTOR_NOT_FOUND");
      if (!mayPass) throw error;
      why = error.message;
    }
    // A large page is looked at less often, so that it keeps half of its time.
    const gap = Math.max(POLL_MS, Date.now() - began);
    if (Date.now() + gap > start + patience) throw new StepError(`Waited ${patience} ms. ${why}`, "SELECTOR_NOT_FOUND");
    await run.pause(gap);
  }
}
