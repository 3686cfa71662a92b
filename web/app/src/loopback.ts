/** Whether the address works only on the computer where it is opened. */
export function isLoopback(url: string | URL): boolean {
  return /^(127(\.\d+){3}|0\.0\.0\.0|\[::1?\]|(.+\.)?localhost)$/.test(new URL(url).hostname);
}
