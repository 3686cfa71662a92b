import type { AppIcon as IconName, MiniApp } from "@sidelight/client";
import {
  AppWindow,
  ChartColumn,
  ChartLine,
  FileSearch,
  type LucideIcon,
  Route,
  Stethoscope,
  Table,
} from "lucide-react";
import type { ReactNode } from "react";

const ICONS: Record<IconName, LucideIcon> = {
  "app-window": AppWindow,
  "bar-chart": ChartColumn,
  "file-search": FileSearch,
  "line-chart": ChartLine,
  route: Route,
  stethoscope: Stethoscope,
  table: Table,
};

interface AppIconProps {
  /** Undefined for one that is no longer configured. */
  app: MiniApp | undefined;
  size?: number;
}

export function AppIcon({ app, size = 16 }: AppIconProps): ReactNode {
  // A newer server may know more icons.
  const Icon = (app && ICONS[app.icon]) ?? AppWindow;
  return <Icon size={size} aria-hidden />;
}
