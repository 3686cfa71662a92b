import type { LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import { Spinner } from "./Spinner";

interface PlaceholderProps {
  icon: LucideIcon;
  title: string;
  action?: ReactNode;
  children: ReactNode;
}

/** Fills a page that has nothing to show with what happened and what to do next. */
export function Placeholder({ icon: Icon, title, action, children }: PlaceholderProps): ReactNode {
  return (
    <div className="placeholder">
      <span className="placeholder-icon">
        <Icon size={20} aria-hidden />
      </span>
      <h2>{title}</h2>
      <p>{children}</p>
      {action}
    </div>
  );
}

/** Appears only after a moment, so that a quick load shows nothing. */
export function Loading({ children }: { children: string }): ReactNode {
  return (
    <div className="loading" role="status">
      <Spinner />
      {children}
    </div>
  );
}
