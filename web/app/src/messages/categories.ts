import {
  FileText,
  FolderInput,
  Globe,
  Lightbulb,
  type LucideIcon,
  Pencil,
  Search,
  SquareTerminal,
  ToggleRight,
  Trash2,
  Wrench,
} from "lucide-react";

interface Category {
  icon: LucideIcon;
  /** Completes "The agent wants to …". */
  wish: string;
}

const CATEGORIES = new Map<string, Category>([
  ["read", { icon: FileText, wish: "read files" }],
  ["edit", { icon: Pencil, wish: "change files" }],
  ["delete", { icon: Trash2, wish: "delete files" }],
  ["move", { icon: FolderInput, wish: "move files" }],
  ["search", { icon: Search, wish: "search" }],
  ["execute", { icon: SquareTerminal, wish: "run a command" }],
  ["think", { icon: Lightbulb, wish: "work something out" }],
  ["fetch", { icon: Globe, wish: "fetch from the web" }],
  ["switch_mode", { icon: ToggleRight, wish: "change its mode" }],
]);

/** How an agent's own tool of this category is shown. */
export function categoryOf(category: string): Category {
  return CATEGORIES.get(category) ?? { icon: Wrench, wish: "use a tool" };
}
