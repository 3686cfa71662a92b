import { Inbox } from "lucide-react";
import type { ReactNode } from "react";
import { useRoute } from "../router";
import { Link } from "../ui/Link";
import { useWaitingCount } from "./inbox";

export function InboxLink(): ReactNode {
  const count = useWaitingCount();
  return (
    <Link to="inbox" className="sidebar-row" aria-current={useRoute().page === "inbox" ? "page" : undefined}>
      <Inbox size={16} aria-hidden />
      Inbox
      {count > 0 && (
        <span className="needs-you">
          {count}
          <span className="visually-hidden"> waiting</span>
        </span>
      )}
    </Link>
  );
}
