import { Archive, PanelLeft, Plug, Search, Settings, SquarePen, Users, Wrench } from "lucide-react";
import { type KeyboardEvent, type ReactNode, useEffect, useRef } from "react";
import { InboxLink } from "../away/InboxLink";
import { needsAttention, useConnections } from "../connections/connections";
import { useRoute } from "../router";
import { useSession } from "../session/session";
import { openDialog } from "../shell/dialogs";
import { showSidebar } from "../shell/layout";
import { startNewThread } from "../thread/threads";
import { IconButton } from "../ui/IconButton";
import { SEARCH_SHORTCUT } from "../ui/keys";
import { Link } from "../ui/Link";
import { Logo } from "../ui/Logo";
import { AppList } from "./AppList";
import "./sidebar.css";
import { ThreadList } from "./ThreadList";

export function Sidebar({ open, drawerOpen }: { open: boolean; drawerOpen: boolean }): ReactNode {
  const route = useRoute();
  const troubled = useConnections().filter(needsAttention).length;
  const { role, origin } = useSession().person;
  const hideButton = useRef<HTMLButtonElement>(null);

  useEffect(() => {
    if (drawerOpen) hideButton.current?.focus();
  }, [drawerOpen]);

  function closeDrawerOnEscape(event: KeyboardEvent): void {
    if (!drawerOpen || event.key !== "Escape" || event.nativeEvent.defaultPrevented) return;
    event.preventDefault();
    hide();
  }

  return (
    <nav className="sidebar" aria-label="Sidebar" inert={!open} onKeyDown={closeDrawerOnEscape}>
      <div className="sidebar-header">
        <Logo size={22} />
        <span className="sidebar-name">Sidelight</span>
        <IconButton ref={hideButton} label="Hide sidebar" icon={PanelLeft} onClick={hide} />
      </div>
      <div className="sidebar-group">
        <button type="button" className="sidebar-row" onClick={startNewThread}>
          <SquarePen size={16} aria-hidden />
          New thread
        </button>
        <button
          type="button"
          className="sidebar-row"
          aria-keyshortcuts="Control+K Meta+K"
          onClick={() => openDialog.set({ kind: "search" })}
        >
          <Search size={16} aria-hidden />
          Search
          <kbd aria-hidden>{SEARCH_SHORTCUT}</kbd>
        </button>
        <InboxLink />
        <Link to="tools" className="sidebar-row" aria-current={route.page === "tools" ? "page" : undefined}>
          <Wrench size={16} aria-hidden />
          Tools
        </Link>
        <Link to="connections" className="sidebar-row" aria-current={route.page === "connections" ? "page" : undefined}>
          <Plug size={16} aria-hidden />
          Connections
          {troubled > 0 && (
            <span className="needs-you">
              {troubled}
              <span className="visually-hidden"> to look at</span>
            </span>
          )}
        </Link>
      </div>
      <AppList />
      <ThreadList
        openId={"threadId" in route ? route.threadId : undefined}
        openAppId={route.page === "app" ? route.appId : undefined}
      />
      <div className="sidebar-group sidebar-footer">
        <Link to="archive" className="sidebar-row" aria-current={route.page === "archive" ? "page" : undefined}>
          <Archive size={16} aria-hidden />
          Archive
        </Link>
        {/* The owner, who is often alone, finds it in Settings. */}
        {role === "admin" && (origin !== "owner" || route.page === "admin") && (
          <Link to="admin" className="sidebar-row" aria-current={route.page === "admin" ? "page" : undefined}>
            <Users size={16} aria-hidden />
            Admin
          </Link>
        )}
        <Link to="settings" className="sidebar-row" aria-current={route.page === "settings" ? "page" : undefined}>
          <Settings size={16} aria-hidden />
          Settings
        </Link>
      </div>
    </nav>
  );
}

function hide(): void {
  showSidebar(false);
  // The focused button turns inert, and its counterpart exists only after the next render.
  requestAnimationFrame(() => document.getElementById("show-sidebar")?.focus());
}
