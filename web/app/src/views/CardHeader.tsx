import type { ViewRef } from "@sidelight/client";
import type { DisplayMode } from "@sidelight/frames/dialect";
import {
  AppWindow,
  ArrowUpRight,
  ChevronDown,
  ChevronUp,
  Blocks,
  Bug,
  CodeXml,
  Globe,
  Maximize2,
  Minimize2,
  MousePointerClick,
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
  /** The only ones that it can take, if it names any. */
  modes?: DisplayMode[];
  collapsed: boolean;
  /** For an app, its inspector. */
  showsSource: boolean;
  pointing: boolean;
  /** Missing while there is no page to point at. */
  onPoint?: () => void;
  onCollapse: () => void;
  onSource: () => void;
}

export function CardHeader(props: CardHeaderProps): ReactNode {
  const { title, view, status, placement, collapsed, showsSource } = props;
  const { mode } = placement;
  const author = useContext(ViewAuthor);
  const site = webAddress(view?.url);
  const app = view?.app;
  const Icon = site ? Globe : app ? Blocks : AppWindow;
  const allows = (other: DisplayMode): boolean => mode === other || (props.modes?.includes(other) ?? true);

  return (
    <div className="view-header">
      <span className="view-icon">{status ? <Spinner /> : <Icon size={16} aria-hidden />}</span>
      <span className="view-title" title={title}>
        {title}
      </span>
      <span className="view-origin" data-essential={site || status || app ? "" : undefined} title={site?.href}>
        {status ?? site?.host ?? app?.sourceName ?? (view && `Written by ${author}`)}
      </span>
      {view && app?.failure === undefined && (
        <span className="view-controls">
          {!site && (
            <IconButton
              label="Point and ask"
              icon={MousePointerClick}
              pressed={props.pointing}
              disabled={!props.onPoint}
              onClick={props.onPoint}
            />
          )}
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
            <IconButton
              label={app ? "Inspect" : "Source"}
              icon={app ? Bug : CodeXml}
              pressed={showsSource}
              onClick={props.onSource}
            />
          )}
          {placement.canPin && allows("pip") && mode !== "fullscreen" && (
            <IconButton
              label={mode === "pip" ? "Unpin" : "Pin to the side"}
              icon={mode === "pip" ? PanelRightClose : PanelRight}
              onClick={placement.togglePin}
            />
          )}
          {allows("fullscreen") && (
            <IconButton
              label={mode === "fullscreen" ? "Shrink" : "Enlarge"}
              icon={mode === "fullscreen" ? Minimize2 : Maximize2}
              onClick={mode === "fullscreen" ? placement.shrink : placement.enlarge}
            />
          )}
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
