import type { LucideIcon } from "lucide-react";
import { type ComponentProps, lazy, type ReactNode, useRef, useState } from "react";
import { LazyOverlay } from "./LazyOverlay";

const loadPopup = (): Promise<typeof import("./MenuPopup")> => import("./MenuPopup");
const MenuPopup = lazy(loadPopup);

export interface MenuItem {
  id: string;
  label: string;
  detail?: string;
  icon?: LucideIcon;
  /** Set on every item of a list of choices. */
  checked?: boolean;
  /** It is checked by itself, and not as one of a list. */
  toggle?: boolean;
  /** The heading over this item and its neighbours of the same group. */
  group?: string;
  danger?: boolean;
  /** Draws a line above the item. */
  separated?: boolean;
  onSelect: () => void;
}

interface MenuProps {
  items: MenuItem[];
  label: string;
  align?: "start" | "end";
  trigger: (props: ComponentProps<"button">) => ReactNode;
}

/** A plain button until it is opened, so a long list of them costs nothing and the first page loads no menu code. */
export function Menu({ items, label, align = "start", trigger }: MenuProps): ReactNode {
  const [open, setOpen] = useState(false);
  const button = useRef<HTMLButtonElement>(null);
  const close = (): void => setOpen(false);
  return (
    <span className="menu-anchor">
      {trigger({
        ref: button,
        "aria-haspopup": "menu",
        "aria-expanded": open,
        onPointerEnter: () => void loadPopup().catch(() => undefined),
        onClick: () => setOpen(!open),
      })}
      {open && (
        <LazyOverlay onClose={close}>
          <MenuPopup items={items} label={label} align={align} button={button} onClose={close} />
        </LazyOverlay>
      )}
    </span>
  );
}
