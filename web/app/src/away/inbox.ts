import { type InboxItem, SourceList } from "@sidelight/client";
import { api } from "../api";
import { connection } from "../session/connection";
import { useSelected } from "../ui/useStore";

export const inbox: SourceList<InboxItem[]> = new SourceList(load, connection, []);

connection.onFrame(({ type }) => {
  if (type === "inboxChanged" || type === "threadDeleted") void inbox.refresh();
});

/** An ask keeps its identity, by which its card remembers what was typed. */
async function load(): Promise<InboxItem[]> {
  const { items } = await api.inbox();
  const known = new Map(inbox.get().value?.map(({ ask }) => [ask.id, ask]));
  return items.map((item) => ({ ...item, ask: known.get(item.ask.id) ?? item.ask }));
}

export function useWaitingCount(): number {
  return useSelected(inbox, ({ value }) => value?.length ?? 0);
}
