const TIMEOUT_MS = 1500;

let answer: Promise<boolean> | undefined;

/** Whether this browser can reach the names that give frames origins of their own. It asks once per page. */
export function framesHaveOrigins(probeUrl: string | undefined): Promise<boolean> {
  if (probeUrl === undefined) return Promise.resolve(false);
  answer ??= fetch(probeUrl, { credentials: "omit", cache: "no-store", signal: AbortSignal.timeout(TIMEOUT_MS) })
    .then(async (response) => response.ok && (await response.text()).trim() === "sidelight")
    .catch(() => false);
  return answer;
}
