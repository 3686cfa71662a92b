import { ThreadIndex } from "@sidelight/client";
import { History, RotateCw, Search, SquarePen } from "lucide-react";
import { type ReactNode, useEffect } from "react";
import { api } from "../api";
import { formatDay } from "../format";
import { appPath, navigate } from "../router";
import { connection } from "../session/connection";
import { openDialog } from "../shell/dialogs";
import { startNewThreadHere, titleOf } from "../thread/threads";
import { IconButton } from "../ui/IconButton";
import { Menu, type MenuItem } from "../ui/Menu";
import { useNow } from "../ui/useNow";
import { useStore } from "../ui/useStore";

const STATUSES = { idle: undefined, running: "Running", waiting: "Needs you" };

const indexes = new Map<string, ThreadIndex>();

/** The sidebar's index may not reach back to an app's threads. This one also hears of others', so filter it. */
function indexOf(appId: string): ThreadIndex {
  const index =
    indexes.get(appId) ?? new ThreadIndex({ threads: (query) => api.threads({ ...query, appId }) }, connection);
  indexes.set(appId, index);
  return index;
}

export function HistoryMenu({ appId, openId }: { appId: string; openId: string | undefined }): ReactNode {
  const index = indexOf(appId);
  const { threads, nextCursor, error } = useStore(index.state);
  const now = useNow(60_000);
  useEffect(() => void index.refresh(), [index]);

  const own = threads?.filter((thread) => thread.appId === appId);
  const items: MenuItem[] = [
    {
      id: "new",
      label: "New chat",
      detail: own?.length === 0 ? "This app’s threads will be listed here." : undefined,
      icon: SquarePen,
      onSelect: startNewThreadHere,
    },
    ...(own ?? []).map((thread) => ({
      id: thread.id,
      label: titleOf(thread),
      detail: STATUSES[thread.status],
      group: formatDay(thread.updatedAt, now),
      checked: thread.id === openId,
      onSelect: () => navigate(appPath(appId, thread.id)),
    })),
  ];
  if (!threads && error !== undefined) {
    const onSelect = (): void => void index.refresh();
    items.push({
      id: "retry",
      label: "Try again",
      detail: "The threads could not be loaded.",
      icon: RotateCw,
      onSelect,
    });
  }
  if (nextCursor !== undefined) {
    const onSelect = (): void => openDialog.set({ kind: "search" });
    items.push({ id: "older", label: "Search older threads", icon: Search, onSelect });
  }

  return (
    <Menu
      label="History"
      align="end"
      items={items}
      trigger={(props) => <IconButton label="History" icon={History} {...props} />}
    />
  );
}
