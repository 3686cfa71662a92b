import { type Readable, Store, type ThreadState } from "@sidelight/client";
import { useState } from "react";
import { openThreadId } from "../router";
import { messageGroups, threadEntry, titleEntries } from "../search/results";
import type { Search } from "../search/useSearch";
import { isUsed } from "../sidebar/listed";
import { liveThread, threadIndex } from "../thread/threads";
import { useNow } from "../ui/useNow";
import { useStore } from "../ui/useStore";
import { type Entry, type EntryGroup, findEntries, withChoices } from "./entries";
import { useActions } from "./useActions";

const RECENT_THREADS = 5;
const INSTANT_THREADS = 8;

/** What the palette lists. `parent` is the entry whose choices it has been asked for. */
export function useGroups(query: string, search: Search, parent: Entry | undefined): EntryGroup[] {
  const [openId] = useState(openThreadId);
  const [source] = useState<Readable<ThreadState | undefined>>(() =>
    openId === undefined ? new Store(undefined) : liveThread(openId).state,
  );
  const open = useStore(source);
  const actions = useActions(open?.phase === "ready" ? open.thread : undefined);
  const threads = (useStore(threadIndex.state).threads ?? []).filter(isUsed);
  const now = useNow(60_000);

  function all(): EntryGroup[] {
    if (parent) {
      return [
        { id: parent.id, title: parent.label.replace("…", ""), entries: findEntries(parent.choices ?? [], query) },
      ];
    }
    if (query === "") {
      const recent = threads.filter(({ id }) => id !== openId).slice(0, RECENT_THREADS);
      return [
        { id: "recent", title: "Recent", entries: recent.map((thread) => threadEntry(thread, now)) },
        ...actions.map((group) => ({ ...group, entries: group.entries.filter(({ rare }) => !rare) })),
      ];
    }
    // The titles that this tab knows are matched at once. The server adds older and archived ones.
    const known = threads.map((thread) => threadEntry(thread, now));
    const instant = findEntries(known, query).slice(0, INSTANT_THREADS);
    const further = titleEntries(search.pages, now).filter(({ id }) => !instant.some((entry) => entry.id === id));
    const commands = withChoices(actions.flatMap(({ entries }) => entries));
    return [
      { id: "actions", title: "Actions", entries: findEntries(commands, query) },
      { id: "threads", title: "Threads", entries: [...instant, ...further.map(asFound)] },
      ...messageGroups(search.pages, now).map((group) => ({ ...group, entries: group.entries.map(asFound) })),
    ];
  }

  function asFound(entry: Entry): Entry {
    return { ...entry, stale: !search.current };
  }

  return all().filter(({ entries }) => entries.length > 0);
}
