import { CircleAlert, X } from "lucide-react";
import { type ReactNode, useEffect } from "react";
import { IconButton } from "./IconButton";
import { currentToast } from "./toast";
import { useStore } from "./useStore";

const VISIBLE_MS = 8_000;

export function Toaster(): ReactNode {
  const toast = useStore(currentToast);

  useEffect(() => {
    const timer = setTimeout(() => currentToast.set(undefined), VISIBLE_MS);
    return () => clearTimeout(timer);
  }, [toast]);

  if (!toast) return null;
  return (
    <div className="toast" role="alert">
      <CircleAlert size={16} aria-hidden />
      {toast.text}
      <IconButton label="Dismiss" icon={X} onClick={() => currentToast.set(undefined)} />
    </div>
  );
}
