import { createContext, use, useEffect, useEffectEvent } from "react";
import { isComposing } from "./keys";

/** True around what is mounted but hidden. Escape must not answer a question that nobody can see. */
export const OutOfSight = createContext(false);

/** Handles an Escape that no menu, dialog or view has consumed. */
export function useUnconsumedEscape(handler: () => void): void {
  const hidden = use(OutOfSight);
  const handle = useEffectEvent(() => hidden || handler());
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
