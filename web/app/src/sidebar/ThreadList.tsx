import type { MiniApp, ThreadSummary } from "@sidelight/client";
import { memo, type ReactNode, useEffect, useRef } from "react";
import { formatDay } from "../format";
import { AppIcon } from "../miniapps/AppIcon";
import { findApp, useApps } from "../miniapps/apps";
import { pathOf } from "../router";
import { sidebarOpen } from "../shell/layout";
import { ThreadMenu } from "../thread/ThreadMenu";
import { pinnedIndex, threadIndex, titleOf } from "../thread/threads";
import { Button } from "../ui/Button";
import { Link } from "../ui/Link";
import { LoadMore } from "../ui/LoadMore";
import { Loading } from "../ui/Placeholder";
import { Spinner } from "../ui/Spinner";
import { useNow } from "../ui/useNow";
import { useStore } from "../ui/useStore";
import { unpinned } from "./listed";

export function ThreadList({ openId, openAppId }: { openId?: string; openAppId?: string }): ReactNode {
  const apps = useApps().value;
  const { threads: all, nextCursor, error } = useStore(threadIndex.state);
  const pinned = useStore(pinnedIndex.state).threads ?? all?.filter((thread) => thread.pinned) ?? [];
  const threads = all && unpinned(all, openId);
  const now = useNow(60_000);
  const scroller = useRef<HTMLDivElement>(null);

  const sections = [["Pinned", pinned] as const, ...byDay(threads ?? [], now)].filter(([, list]) => list.length > 0);

  useEffect(refresh, []);

  return (
    <div className="thread-list" ref={scroller}>
      {!threads && error === undefined && <Loading>Loading threads…</Loading>}
      {!threads && error !== undefined && (
        <div className="thread-list-note" role="alert">
          <p>Your threads could not be loaded.</p>
          <Button size="sm" onClick={refresh}>
            Try again
          </Button>
        </div>
      )}
      {threads && sections.length === 0 && <p className="thread-list-note">Your threads will appear here.</p>}
      {sections.map(([heading, list]) => (
        <div key={heading}>
          <h2>{heading}</h2>
          <ul aria-label={heading}>
            {list.map((thread) => (
              <ThreadRow
                key={thread.id}
                thread={thread}
                app={findApp(apps, thread.appId)}
                path={pathOf(thread, openAppId)}
                open={thread.id === openId}
              />
            ))}
          </ul>
        </div>
      ))}
      {nextCursor !== undefined && (
        <LoadMore key={nextCursor} label="Show older threads" load={() => threadIndex.loadMore()} scroller={scroller} />
      )}
    </div>
  );
}

function refresh(): void {
  for (const index of [threadIndex, pinnedIndex]) void index.refresh();
}

function byDay(threads: ThreadSummary[], now: number): Map<string, ThreadSummary[]> {
  const days = new Map<string, ThreadSummary[]>();
  for (const thread of threads) {
    const day = formatDay(thread.updatedAt, now);
    if (!days.get(day)?.push(thread)) days.set(day, [thread]);
  }
  return days;
}

interface ThreadRowProps {
  thread: ThreadSummary;
  app: MiniApp | undefined;
  path: string;
  open: boolean;
}

const ThreadRow = memo(function ThreadRow({ thread, app, path, open }: ThreadRowProps): ReactNode {
  const title = titleOf(thread);
  const row = useRef<HTMLLIElement>(null);
  const wasOpen = useRef(open);

  // Only when it is gone to, and not when it arrives with a page of older threads.
  useEffect(() => {
    if (open && !wasOpen.current && sidebarOpen.get()) row.current?.scrollIntoView({ block: "nearest" });
    wasOpen.current = open;
  }, [open]);

  return (
    <li className="thread-row" ref={row}>
      <Link
        to={path}
        className="sidebar-row"
        aria-current={open ? "page" : undefined}
        title={app ? `${title}, in ${app.name}` : title}
      >
        {thread.appId !== undefined && <AppIcon app={app} />}
        <span className="truncate">{title}</span>
        {thread.status === "running" && <Spinner label="Running" />}
        {thread.status === "waiting" && <span className="needs-you">Needs you</span>}
      </Link>
      <ThreadMenu thread={thread} label={`Options for ${title}`} />
    </li>
  );
});
