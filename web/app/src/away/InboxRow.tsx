import type { InboxItem } from "@sidelight/client";
import { ArrowRight, ChevronDown, MessageSquare } from "lucide-react";
import type { ReactNode } from "react";
import { Asks, canDraw } from "../asks/Asks";
import { formatMoment } from "../format";
import { pathOf } from "../router";
import { titleOf } from "../thread/threads";
import { Link } from "../ui/Link";
import { useNow } from "../ui/useNow";

interface InboxRowProps {
  item: InboxItem;
  open: boolean;
  onOpen: () => void;
}

export function InboxRow({ item, open, onOpen }: InboxRowProps): ReactNode {
  const { thread, ask, summary } = item;
  const path = pathOf(thread, thread.appId);
  const now = useNow(30_000);
  return (
    <li className="inbox-item" tabIndex={-1} aria-current={open || undefined}>
      <div className="inbox-thread">
        <Link to={path}>
          <MessageSquare size={14} aria-hidden />
          <bdi className="truncate">{titleOf(thread)}</bdi>
        </Link>
        <time dateTime={new Date(ask.createdAt).toISOString()} title={formatMoment(ask.createdAt)}>
          {formatAge(now - ask.createdAt)}
        </time>
      </div>
      {needsItsThread(item) ? (
        <Link to={path} className="card inbox-summary">
          <bdi>{summary}</bdi>
          <small>Open</small>
          <ArrowRight size={16} aria-hidden />
        </Link>
      ) : open ? (
        <Asks threadId={thread.id} asks={[ask]} />
      ) : (
        <button type="button" className="card inbox-summary" aria-expanded={false} onClick={onOpen}>
          <bdi>{summary}</bdi>
          <ChevronDown size={16} aria-hidden />
        </button>
      )}
    </li>
  );
}

/** What an app asks for, or what would run in one, is judged with that app in view. */
function needsItsThread({ thread, ask }: InboxItem): boolean {
  const mayRunInApp = thread.appId !== undefined && ask.kind === "approval" && !ask.step;
  return ask.viewId !== undefined || mayRunInApp || !canDraw(ask);
}

function formatAge(milliseconds: number): string {
  const minutes = Math.floor(milliseconds / 60_000);
  if (minutes < 1) return "Just now";
  if (minutes < 60) return `${minutes} min ago`;
  return minutes < 48 * 60 ? `${Math.floor(minutes / 60)} h ago` : `${Math.floor(minutes / (24 * 60))} days ago`;
}
