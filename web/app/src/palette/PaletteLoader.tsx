import { type ReactNode, useLayoutEffect, useState } from "react";
import { useLoad } from "../ui/useLoad";

const loadPalette = (): Promise<typeof import("./Palette")> => import("./Palette");

/** Keeps what is typed while the palette's code is on its way. It would otherwise land in the composer, and be sent. */
export function PaletteLoader({ onClose }: { onClose: () => void }): ReactNode {
  const { value: loaded, problem } = useLoad(loadPalette);
  const [typed, setTyped] = useState("");

  useLayoutEffect(() => {
    if (loaded) return;
    function keep(event: KeyboardEvent): void {
      const { key } = event;
      if (event.ctrlKey || event.metaKey || /^F\d/.test(key)) return;
      event.preventDefault();
      event.stopPropagation();
      if (key === "Escape") onClose();
      else if (key === "Backspace") setTyped((text) => text.slice(0, -1));
      else if (key.length === 1) setTyped((text) => text + key);
    }
    addEventListener("keydown", keep, true);
    return () => removeEventListener("keydown", keep, true);
  }, [loaded, onClose]);

  // For `LazyOverlay`, which says so.
  if (problem !== undefined) throw new Error(problem);
  return loaded && <loaded.default typed={typed} onClose={onClose} />;
}
