/** A phone that locks its screen also closes the microphone. Returns the function that lets it sleep again. */
export function keepAwake(): () => void {
  let lock: Promise<WakeLockSentinel | undefined> | undefined;
  // The browser takes the lock away whenever the tab is hidden, and may refuse it to save the battery.
  function request(): void {
    if ("wakeLock" in navigator && !document.hidden) lock = navigator.wakeLock.request().catch(() => undefined);
  }
  request();
  document.addEventListener("visibilitychange", request);
  return () => {
    document.removeEventListener("visibilitychange", request);
    void lock?.then((sentinel) => sentinel?.release());
  };
}
