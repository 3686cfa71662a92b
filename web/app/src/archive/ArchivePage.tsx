import { ThreadIndex, type ThreadSummary } from "@sidelight/client";
import { Archive } from "lucide-react";
import { type ReactNode, useEffect, useRef } from "react";
import { api, describeError } from "../api";
import { formatDay } from "../format";
import { threadPath } from "../router";
import { connection } from "../session/connection";
import { DocumentPage } from "../shell/DocumentPage";
import { restore } from "../thread/threadActions";
import { ThreadMenu } from "../thread/ThreadMenu";
import { titleOf } from "../thread/threads";
import { Button } from "../ui/Button";
import { Link } from "../ui/Link";
import { Loaded } from "../ui/Loaded";
import { LoadMore } from "../ui/LoadMore";
import { Placeholder } from "../ui/Placeholder";
import { toastOnFailure } from "../ui/toast";
import { useNow } from "../ui/useNow";
import { useStore } from "../ui/useStore";
import "./archive.css";

const index = new ThreadIndex(api, connection, { shelf: "archived" });

export default function ArchivePage(): ReactNode {
  const { threads, nextCursor, error } = useStore(index.state);
  const scroller = useRef<HTMLDivElement>(null);
  const now = useNow(60_000);
  const problem = error === undefined ? undefined : describeError(error);

  useEffect(() => void index.refresh(), []);

  return (
    <DocumentPage
      title="Archive"
      lead="These threads are out of the sidebar, and search still finds them. A new message brings one back."
      scroller={scroller}
    >
      <Loaded load={{ value: threads, problem, reload: () => void index.refresh() }} what="the archive">
        {(list) =>
          list.length === 0 && nextCursor === undefined ? (
            <Placeholder icon={Archive} title="Nothing is archived">
              Choose Archive in a thread’s menu to put it away without deleting it.
            </Placeholder>
          ) : (
            <ul className="card archive-list" aria-label="Archived threads">
              {list.map((thread) => (
                <ArchivedRow key={thread.id} thread={thread} now={now} />
              ))}
            </ul>
          )
        }
      </Loaded>
      {nextCursor !== undefined && (
        <LoadMore key={nextCursor} label="Show older threads" load={() => index.loadMore()} scroller={scroller} />
      )}
    </DocumentPage>
  );
}

function ArchivedRow({ thread, now }: { thread: ThreadSummary; now: number }): ReactNode {
  const title = titleOf(thread);
  return (
    <li>
      <Link to={threadPath(thread.id)} title={title}>
        <span className="truncate">{title}</span>
        <small>{formatDay(thread.updatedAt, now)}</small>
      </Link>
      <Button size="sm" aria-label={`Restore ${title}`} onClick={() => toastOnFailure(restore(thread))}>
        Restore
      </Button>
      <ThreadMenu thread={thread} label={`Options for ${title}`} />
    </li>
  );
}
