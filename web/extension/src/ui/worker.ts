import { type Answer, type Command, type View, VIEW_KEY } from "../view";

/** Gives the problem, if there was one. */
export async function tell(command: Command): Promise<string | undefined> {
  try {
    return (await chrome.runtime.sendMessage<Command, Answer>(command)).problem;
  } catch {
    return "The extension did not answer. Try again, or reload it in chrome://extensions.";
  }
}

export async function watchView(show: (view: View) => void): Promise<void> {
  chrome.storage.session.onChanged.addListener(({ [VIEW_KEY]: change }) => {
    if (change?.newValue) show(change.newValue as View);
  });
  const { [VIEW_KEY]: view } = await chrome.storage.session.get<{ [VIEW_KEY]?: View }>(VIEW_KEY);
  if (view) show(view);
}
