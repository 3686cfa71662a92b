import { useEffect } from "react";

/** Scrolls to the section that the address names, and keeps it there while the others load, until the person acts. */
export function useLinkedSection(): void {
  useEffect(() => {
    const section = document.getElementById(location.hash.slice(1));
    if (!section?.parentElement) return;
    const resizes = new ResizeObserver(() => section.scrollIntoView());
    for (const sibling of section.parentElement.children) resizes.observe(sibling);
    const listening = new AbortController();
    const stop = (): void => {
      resizes.disconnect();
      listening.abort();
    };
    for (const type of ["pointerdown", "wheel", "keydown"]) {
      addEventListener(type, stop, { capture: true, passive: true, signal: listening.signal });
    }
    return stop;
  }, []);
}
