import type { Command, PromptInfo } from "@sidelight/client";
import { api, describeError } from "../api";
import { draftMessage, draftOf, NEW_THREAD, paragraphs, setDraftText } from "../composer/draft";
import { openingThread, openNewThread, send } from "../composer/outbox";
import { promptText } from "../prompts/promptText";
import { navigate } from "../router";
import { openDialog } from "../shell/dialogs";
import { liveThread, startNewThreadHere } from "../thread/threads";
import { toast } from "../ui/toast";
import type { BuiltInName } from "./commands";

type Action = (threadId: string | undefined, args: string) => void | Promise<void>;

const BUILT_IN_ACTIONS: Record<BuiltInName, Action> = {
  new(_threadId, args) {
    startNewThreadHere();
    keep(undefined, args);
  },
  async rename(known, title) {
    const threadId = known ?? (await openNewThread());
    if (title) return api.updateThread(threadId, { title });
    const state = liveThread(threadId).state.get();
    openDialog.set({ kind: "rename", threadId, title: state.phase === "ready" ? state.thread.title : "" });
  },
  stop: withoutArguments((threadId) => (threadId === undefined ? undefined : api.interrupt(threadId))),
  tools: withoutArguments((threadId) => openDialog.set({ kind: "switches", threadId })),
  run: withoutArguments((threadId) => openDialog.set({ kind: "runTool", threadId })),
  settings: withoutArguments(() => navigate("settings")),
};

/** Takes the command out of the composer and carries it out. If that fails, it returns there. */
export async function carryOut(command: Command, args: string, known: string | undefined): Promise<void> {
  const text = `/${command.name} ${args}`.trim();
  setDraftText(known ?? NEW_THREAD, "");
  if (command.source !== "builtIn" && !command.prompt) return send(known ?? NEW_THREAD, text);

  // The menu may have asked for a thread a moment ago, and then the command is about that one.
  const threadId = known ?? (await openingThread());
  try {
    if (command.prompt) await fillIn(command.prompt, args, threadId);
    else await BUILT_IN_ACTIONS[command.name as BuiltInName](threadId, args);
  } catch (error) {
    toast(describeError(error));
    draftOf(threadId ?? NEW_THREAD).update((draft) => ({ text: paragraphs(text, draft.text), quotes: draft.quotes }));
  }
}

/** What was typed after the name is the first argument. The form opens only if there is more to ask. */
async function fillIn(prompt: PromptInfo, args: string, threadId: string | undefined): Promise<void> {
  const [first, ...others] = prompt.arguments;
  const values = first && args ? { [first.name]: args } : {};
  if (others.length > 0 || (first && !args))
    return openDialog.set({ kind: "prompts", threadId, begun: { prompt, values } });
  draftMessage(threadId ?? NEW_THREAD, paragraphs(await promptText(prompt, values), first ? "" : args));
}

function withoutArguments(act: (threadId: string | undefined) => void | Promise<void>): Action {
  return async (threadId, args) => {
    await act(threadId);
    keep(threadId, args);
  };
}

/** Words that a command has no use for stay as a draft. */
function keep(threadId: string | undefined, args: string): void {
  if (args) draftMessage(threadId ?? NEW_THREAD, args);
}
