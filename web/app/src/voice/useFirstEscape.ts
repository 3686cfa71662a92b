import { use, useEffect, useEffectEvent } from "react";
import { isComposing } from "../ui/keys";
import { OutOfSight } from "../ui/useUnconsumedEscape";

/** Takes an Escape that no menu or dialog has consumed, ahead of `useUnconsumedEscape`, which would stop the turn. */
export function useFirstEscape(enabled: boolean, handler: () => void): void {
  const listens = !use(OutOfSight) && enabled;
  const handle = useEffectEvent(handler);
  useEffect(() => {
    if (!listens) return;
    function onKeyDown(event: KeyboardEvent): void {
      if (event.key !== "Escape" || event.repeat || isComposing(event)) return;
      setTimeout(() => {
        if (event.defaultPrevented) return;
        event.preventDefault();
        handle();
      });
    }
    addEventListener("keydown", onKeyDown, { capture: true });
    return () => removeEventListener("keydown", onKeyDown, { capture: true });
  }, [listens]);
}
