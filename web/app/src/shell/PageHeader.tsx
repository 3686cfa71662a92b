import { PanelLeft, SquarePen } from "lucide-react";
import { type ReactNode, useEffect } from "react";
import { useWaitingCount } from "../away/inbox";
import { startNewThread } from "../thread/threads";
import { IconButton } from "../ui/IconButton";
import { useStore } from "../ui/useStore";
import { ConnectionStatus } from "./ConnectionStatus";
import { isPhone, showSidebar, sidebarOpen } from "./layout";

interface PageHeaderProps {
  title: string;
  /** For a page that shows a heading of its own. */
  titleHidden?: boolean;
  icon?: ReactNode;
  /** At the far end, in place of "New thread". */
  actions?: ReactNode;
  children?: ReactNode;
}

export function PageHeader({ title, titleHidden = false, icon, actions, children }: PageHeaderProps): ReactNode {
  const open = useStore(sidebarOpen);
  const phone = useStore(isPhone);
  // An agent that uses the browser can take the person to another tab, and then need them here.
  const waiting = useWaitingCount();

  useEffect(() => {
    document.title = `${waiting > 0 ? `(${waiting}) Needs you · ` : ""}${title} · Sidelight`;
  }, [title, waiting]);

  return (
    <>
      <header className="page-header">
        {(phone || !open) && (
          <IconButton id="show-sidebar" label="Show sidebar" icon={PanelLeft} onClick={() => showSidebar(true)} />
        )}
        <div className="page-title">
          {icon}
          {!titleHidden && <h1 className="truncate">{title}</h1>}
          {children}
        </div>
        {actions ?? ((phone || !open) && <IconButton label="New thread" icon={SquarePen} onClick={startNewThread} />)}
      </header>
      <ConnectionStatus />
    </>
  );
}
