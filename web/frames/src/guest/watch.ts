/** Runs `task` once, `ms` after the first of any number of calls. Timers run off screen; animation frames do not. */
export function throttle(task: () => void, ms: number): () => void {
  let scheduled = false;
  return () => {
    if (scheduled) return;
    scheduled = true;
    setTimeout(() => {
      scheduled = false;
      task();
    }, ms);
  };
}

/** Calls `listener` whenever what the page shows may have changed. */
export function onPageChange(listener: () => void): void {
  const everything = { subtree: true, childList: true, attributes: true, characterData: true };
  new MutationObserver(listener).observe(document, everything);
  for (const type of ["input", "change", "load", "transitionend", "animationend"]) {
    document.addEventListener(type, listener, true);
  }
}
