import * as Dropdown from "@radix-ui/react-dropdown-menu";
import { Check } from "lucide-react";
import { Fragment, type ReactNode, type RefObject } from "react";
import type { MenuItem } from "./Menu";
import "./overlays.css";

interface MenuPopupProps {
  items: MenuItem[];
  label: string;
  align: "start" | "end";
  button: RefObject<HTMLButtonElement | null>;
  onClose: () => void;
}

export default function MenuPopup({ items, label, align, button, onClose }: MenuPopupProps): ReactNode {
  function choose(item: MenuItem): void {
    // Before the action, so that a dialog which it opens returns the focus to the button.
    button.current?.focus();
    item.onSelect();
  }

  return (
    <Dropdown.Root open modal={false} onOpenChange={onClose}>
      <Dropdown.Trigger asChild>
        <span className="menu-position" aria-hidden />
      </Dropdown.Trigger>
      <Dropdown.Portal>
        <Dropdown.Content
          className="menu"
          aria-label={label}
          aria-labelledby={undefined}
          align={align}
          sideOffset={4}
          collisionPadding={8}
          loop
          onEscapeKeyDown={() => button.current?.focus()}
          onCloseAutoFocus={(event) => event.preventDefault()}
          onInteractOutside={(event) => button.current?.contains(event.target as Node) && event.preventDefault()}
        >
          {items.map((item) => (
            <Fragment key={item.id}>
              {item.separated && <Dropdown.Separator className="menu-separator" />}
              <Dropdown.Item
                className="menu-item"
                role={item.checked === undefined ? "menuitem" : "menuitemradio"}
                aria-checked={item.checked}
                data-danger={item.danger}
                onSelect={() => choose(item)}
              >
                {item.icon && <item.icon size={16} aria-hidden />}
                <span className="menu-item-text">
                  <span className="truncate">{item.label}</span>
                  {item.detail && <small className="truncate">{item.detail}</small>}
                </span>
                {item.checked && <Check className="menu-check" size={16} aria-hidden />}
              </Dropdown.Item>
            </Fragment>
          ))}
        </Dropdown.Content>
      </Dropdown.Portal>
    </Dropdown.Root>
  );
}
