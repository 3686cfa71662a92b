import type { ViewRef } from "@sidelight/client";
import {
  AppWindow,
  ArrowUpRight,
  ChevronDown,
  ChevronUp,
  CodeXml,
  Globe,
  Maximize2,
  Minimize2,
  PanelRight,
  PanelRightClose,
} from "lucide-react";
import { type ReactNode, useContext } from "react";
import { IconButton } from "../ui/IconButton";
import { Spinner } from "../ui/Spinner";
import { ViewAuthor } from "./author";
import { webAddress } from "./links";
import type { Placement } from "./placement";

interface CardHeaderProps {
  title: string;
  /** Missing while the view is being written. */
  view?: ViewRef;
  /** Shown in place of the source. */
  status?: string;
  placement: Placement;
  collapsed: boolean;
  showsSource: boolean;
  onCollapse: () => void;
  onSource: () => void;
}

export function CardHeader(props: CardHeaderProps): ReactNode {
  const { title, view, status, placement, collapsed, showsSource } = props;
  const { mode } = placement;
  const author = useContext(ViewAuthor);
  const site = webAddress(view?.url);
  const Icon = site ? Globe : AppWindow;

  return (
    <div className="view-header">
      <span className="view-icon">{status ? <Spinner /> : <Icon size={16} aria-hidden />}</span>
      <span className="view-title" title={title}>
        {title}
      </span>
      <span className="view-origin" data-essential={site || status ? "" : undefined} title={site?.href}>
        {status ?? site?.host ?? (view && `Written by ${author}`)}
      </span>
      {view && (
        <span className="view-controls">
          {site ? (
            <a
              className="icon-button"
              href={site.href}
              target="_blank"
              rel="noreferrer"
              aria-label="Open in a new tab"
              title="Open in a new tab"
            >
              <ArrowUpRight size={16} aria-hidden />
            </a>
          ) : (
            <IconButton label="Source" icon={CodeXml} pressed={showsSource} onClick={props.onSource} />
          )}
          {placement.canPin && mode !== "fullscreen" && (
            <IconButton
              label={mode === "pip" ? "Unpin" : "Pin to the side"}
              icon={mode === "pip" ? PanelRightClose : PanelRight}
              onClick={placement.togglePin}
            />
          )}
          <IconButton
            label={mode === "fullscreen" ? "Shrink" : "Enlarge"}
            icon={mode === "fullscreen" ? Minimize2 : Maximize2}
            onClick={mode === "fullscreen" ? placement.shrink : placement.enlarge}
          />
          {mode === "inline" && (
            <IconButton
              label={collapsed ? "Expand" : "Collapse"}
              icon={collapsed ? ChevronDown : ChevronUp}
              aria-expanded={!collapsed}
              onClick={props.onCollapse}
            />
          )}
        </span>
      )}
    </div>
  );
}
