import { CircleAlert, CircleCheck, X } from "lucide-react";
import { type FocusEvent, type ReactNode, useEffect, useRef } from "react";
import { Button } from "./Button";
import { IconButton } from "./IconButton";
import { Spinner } from "./Spinner";
import { currentToast, toastOnFailure } from "./toast";
import { useStore } from "./useStore";

const VISIBLE_MS = 8_000;

export function Toaster(): ReactNode {
  const toast = useStore(currentToast);
  const focusedBefore = useRef<HTMLElement>(null);

  useEffect(() => {
    if (toast?.kind === "busy") return;
    const timer = setTimeout(() => currentToast.set(undefined), VISIBLE_MS);
    return () => clearTimeout(timer);
  }, [toast]);

  function dismiss(): void {
    // The pressed button is about to go, and would take the focus with it.
    focusedBefore.current?.focus({ preventScroll: true });
    focusedBefore.current = null;
    currentToast.set(undefined);
  }

  function noteFocus({ currentTarget, relatedTarget }: FocusEvent): void {
    if (currentTarget.contains(relatedTarget)) return;
    focusedBefore.current = relatedTarget instanceof HTMLElement ? relatedTarget : null;
  }

  if (!toast) return null;
  const { text, kind, undo } = toast;
  const Icon = kind === "done" ? CircleCheck : CircleAlert;
  return (
    <div className="toast" role={kind ? "status" : "alert"} onFocus={noteFocus}>
      {kind === "busy" ? <Spinner /> : <Icon size={16} aria-hidden />}
      {text}
      {undo && (
        <Button
          size="sm"
          onClick={() => {
            dismiss();
            toastOnFailure(undo());
          }}
        >
          Undo
        </Button>
      )}
      <IconButton label="Dismiss" icon={X} onClick={dismiss} />
    </div>
  );
}
