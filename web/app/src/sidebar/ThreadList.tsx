import type { MiniApp, ThreadSummary } from "@sidelight/client";
import { memo, type ReactNode, useEffect, useRef } from "react";
import { draftOf } from "../composer/draft";
import { formatDay } from "../format";
import { AppIcon } from "../miniapps/AppIcon";
import { findApp, useApps } from "../miniapps/apps";
import { pathOf } from "../router";
import { ThreadMenu } from "../thread/ThreadMenu";
import { threadIndex, titleOf } from "../thread/threads";
import { Button } from "../ui/Button";
import { Link } from "../ui/Link";
import { LoadMore } from "../ui/LoadMore";
import { Loading } from "../ui/Placeholder";
import { Spinner } from "../ui/Spinner";
import { useNow } from "../ui/useNow";
import { useStore } from "../ui/useStore";

export function ThreadList({ openId, openAppId }: { openId?: string; openAppId?: string }): ReactNode {
  const apps = useApps().value;
  const { threads: all, nextCursor, error } = useStore(threadIndex.state);
  const threads = all?.filter((thread) => thread.id === openId || isUsed(thread));
  const now = useNow(60_000);
  const scroller = useRef<HTMLDivElement>(null);

  useEffect(() => void threadIndex.refresh(), []);

  return (
    <div className="thread-list" ref={scroller}>
      {!threads && error === undefined && <Loading>Loading threads…</Loading>}
      {!threads && error !== undefined && (
        <div className="thread-list-note" role="alert">
          <p>Your threads could not be loaded.</p>
          <Button size="sm" onClick={() => void threadIndex.refresh()}>
            Try again
          </Button>
        </div>
      )}
      {threads?.length === 0 && <p className="thread-list-note">Your threads will appear here.</p>}
      {[...byDay(threads ?? [], now)].map(([day, ofDay]) => (
        <div key={day}>
          <h2>{day}</h2>
          <ul>
            {ofDay.map((thread) => (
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

/** Looking at a coding agent's commands or options makes a thread, which gets its title with its first message. */
function isUsed({ id, title, status }: ThreadSummary): boolean {
  return title !== "" || status !== "idle" || draftOf(id).get().text !== "";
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
  return (
    <li className="thread-row">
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
      <ThreadMenu threadId={thread.id} title={title} label={`Options for ${title}`} />
    </li>
  );
});
