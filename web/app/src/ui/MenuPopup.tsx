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
          {runsOf(items).map((run, index) => (
            <Fragment key={run[0].id}>
              {index > 0 && <Dropdown.Separator className="menu-separator" />}
              <Dropdown.Group aria-label={run[0].group}>
                {run[0].group && (
                  <div className="menu-heading truncate" aria-hidden>
                    {run[0].group}
                  </div>
                )}
                {run.map((item) => (
                  <Item key={item.id} item={item} onSelect={() => choose(item)} />
                ))}
              </Dropdown.Group>
            </Fragment>
          ))}
        </Dropdown.Content>
      </Dropdown.Portal>
    </Dropdown.Root>
  );
}

function Item({ item, onSelect }: { item: MenuItem; onSelect: () => void }): ReactNode {
  const checkableRole = item.toggle ? "menuitemcheckbox" : "menuitemradio";
  return (
    <Dropdown.Item
      className="menu-item"
      role={item.checked === undefined ? "menuitem" : checkableRole}
      aria-checked={item.checked}
      data-danger={item.danger}
      onSelect={onSelect}
    >
      {item.icon && <item.icon size={16} aria-hidden />}
      <span className="menu-item-text">
        <span className="truncate">{item.label}</span>
        {item.detail && <small title={item.detail}>{item.detail}</small>}
      </span>
      {item.toggle ? (
        <span className="switch" data-on={item.checked} />
      ) : (
        item.checked && <Check className="menu-check" size={16} aria-hidden />
      )}
    </Dropdown.Item>
  );
}

type Run = [MenuItem, ...MenuItem[]];

/** The items between one line and the next. */
function runsOf(items: MenuItem[]): Run[] {
  const runs: Run[] = [];
  for (const item of items) {
    const last = runs.at(-1);
    if (last && !item.separated && last[0].group === item.group) last.push(item);
    else runs.push([item]);
  }
  return runs;
}
