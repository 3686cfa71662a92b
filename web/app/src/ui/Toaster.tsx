import { CircleAlert, CircleCheck, X } from "lucide-react";
import { type ReactNode, useEffect } from "react";
import { Button } from "./Button";
import { IconButton } from "./IconButton";
import { Spinner } from "./Spinner";
import { currentToast, toastOnFailure } from "./toast";
import { useStore } from "./useStore";

const VISIBLE_MS = 8_000;

export function Toaster(): ReactNode {
  const toast = useStore(currentToast);

  useEffect(() => {
    if (toast?.kind === "busy") return;
    const timer = setTimeout(() => currentToast.set(undefined), VISIBLE_MS);
    return () => clearTimeout(timer);
  }, [toast]);

  if (!toast) return null;
  const { text, kind, undo } = toast;
  const Icon = kind === "done" ? CircleCheck : CircleAlert;
  return (
    <div className="toast" role={kind ? "status" : "alert"}>
      {kind === "busy" ? <Spinner /> : <Icon size={16} aria-hidden />}
      {text}
      {undo && (
        <Button
          size="sm"
          onClick={() => {
            currentToast.set(undefined);
            toastOnFailure(undo());
          }}
        >
          Undo
        </Button>
      )}
      <IconButton label="Dismiss" icon={X} onClick={() => currentToast.set(undefined)} />
    </div>
  );
}
