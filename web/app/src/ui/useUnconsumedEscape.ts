import { useEffect, useEffectEvent } from "react";
import { isComposing } from "./keys";

/** Handles an Escape that no menu, dialog or view has consumed. */
export function useUnconsumedEscape(handler: () => void): void {
  const handle = useEffectEvent(handler);
  useEffect(() => {
    function onKeyDown(event: KeyboardEvent): void {
      if (event.key !== "Escape" || event.repeat || isComposing(event)) return;
      // Listeners added after this one have not had their say yet.
      setTimeout(() => event.defaultPrevented || handle());
    }
    addEventListener("keydown", onKeyDown);
    return () => removeEventListener("keydown", onKeyDown);
  }, []);
}
