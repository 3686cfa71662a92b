// Closing a tab, and answering a dialog. Neither needs the page to answer.

import { StepError } from "../page/error.ts";
import { maskAddress } from "../page/secretWords.ts";
import { quoted } from "../page/words.ts";
import { settle } from "./acting.ts";
import { Aftermath, describeDialog, dialogUrl, nameDialog } from "./aftermath.ts";
import type { Plan } from "./changing.ts";
import { attach } from "./debugging.ts";
import { dialogIn, forgetDialog } from "./dialogs.ts";
import { Frame, ignoreStepError } from "./Frame.ts";
import type { StepOf } from "./reading.ts";
import { DialogIsOpen, originOf, type Run } from "./Run.ts";
import { requireWorkingTab, tabWithId, wasOpenedByTask } from "./workingTab.ts";

async function close(run: Run, tabId: number, isGranted: boolean): Promise<string> {
  const isStopped = (await dialogIn(tabId)) !== undefined;
  // The page may ask whether to leave.
  if (isGranted && !isStopped) await attach(run, tabId, 2000).catch(ignoreStepError);
  run.beginEffect();
  try {
    await (isStopped ? chrome.tabs.remove(tabId) : run.inTab(tabId, () => chrome.tabs.remove(tabId)));
    return `Closed tab ${tabId}.`;
  } catch (error) {
    if (error instanceof DialogIsOpen) return `Tab ${tabId} is still open. ${await describeDialog(run, tabId)}`;
    throw error;
  }
}

export async function planCloseTab(run: Run, { tabId }: StepOf<"close_tab">): Promise<Plan> {
  const tab = tabId === undefined ? await requireWorkingTab(run) : await tabWithId(tabId);
  if (!tab) throw new StepError("There is no such tab. See list_tabs.");
  const [isOurs, verdict] = [await wasOpenedByTask(tab.id), await run.judge(tab.url)];
  // A task may clear away its own tab after a redirect, since that reads nothing.
  if (!isOurs || verdict === "offLimits") await run.require(tab.url);
  const [isGranted, origin] = [verdict === "granted", originOf(tab.url)];
  return {
    origin,
    url: isGranted ? tab.url : origin,
    element: `tab ${quoted(isGranted ? maskAddress(tab.title) : origin)}`,
    risk: isOurs ? undefined : "closeTab",
    identity: [tab.id, (await Frame.top(run, tab.id))?.documentId],
    carryOut: () => close(run, tab.id, isGranted),
  };
}

export async function planAnswer(run: Run, { accept, value }: StepOf<"answer_dialog">): Promise<Plan> {
  const tab = await requireWorkingTab(run);
  const dialog = await dialogIn(tab.id);
  await run.require(tab.url);
  if (!dialog) throw new StepError("No dialog is known to be open in the working tab.");
  const url = await dialogUrl(tab.id, dialog);
  await run.require(url);

  const answer = async (aftermath: Aftermath): Promise<string> => {
    run.beginEffect();
    const promptText = value ?? dialog.defaultPrompt;
    await chrome.debugger.sendCommand({ tabId: tab.id }, "Page.handleJavaScriptDialog", { accept, promptText });
    await forgetDialog(tab.id, dialog.id);
    // What the dialog held up, such as a form, goes on only now.
    const page = dialog.type === "beforeunload" ? undefined : await Frame.top(run, tab.id);
    if (page) await settle(page, aftermath);
    else if (accept) aftermath.expectLoad();
    return `${accept ? "Accepted" : "Dismissed"} ${nameDialog(dialog)}.`;
  };
  return {
    origin: originOf(url),
    url: tab.url,
    element: nameDialog(dialog),
    risk: accept ? "pageAction" : undefined,
    identity: [tab.id, dialog.id],
    carryOut: async () => (await Aftermath.of(run, tab.id, [0], answer)).text,
  };
}
