import * as Primitive from "@radix-ui/react-dialog";
import { X } from "lucide-react";
import { type ReactNode, useState } from "react";
import { IconButton } from "./IconButton";
import "./overlays.css";

interface DialogProps {
  title: string;
  /** A `palette` sits high on the page and has no visible title. A `list` fits the window, and its list scrolls. */
  kind?: "narrow" | "wide" | "list" | "palette";
  /** A stray press outside it does not close it, because what it shows would be lost. */
  guarded?: boolean;
  onClose: () => void;
  children: ReactNode;
}

/** Open while mounted. Import it only from code that loads lazily. */
export function Dialog({ title, kind = "narrow", guarded = false, onClose, children }: DialogProps): ReactNode {
  const [opener] = useState(() => document.activeElement);

  function returnFocus(event: Event): void {
    event.preventDefault();
    // The dialog's action may have sent the focus somewhere better.
    if (document.activeElement === document.body && opener instanceof HTMLElement) opener.focus();
  }

  return (
    <Primitive.Root open onOpenChange={onClose}>
      <Primitive.Portal>
        <Primitive.Overlay className="dialog-overlay">
          <Primitive.Content
            className={`dialog dialog-${kind}`}
            aria-describedby={undefined}
            onCloseAutoFocus={returnFocus}
            onInteractOutside={(event) => guarded && event.preventDefault()}
          >
            <Primitive.Title className={kind === "palette" ? "visually-hidden" : "dialog-title"}>
              {title}
            </Primitive.Title>
            {children}
            {kind !== "narrow" && <IconButton className="dialog-close" label="Close" icon={X} onClick={onClose} />}
          </Primitive.Content>
        </Primitive.Overlay>
      </Primitive.Portal>
    </Primitive.Root>
  );
}
