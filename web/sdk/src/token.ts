const MARGIN_MS = 30_000;

/** Keeps a token until it nears its end. Callers at the same moment share one request. */
export function keepToken(fetchToken: () => Promise<string>): () => Promise<string> {
  let current: Promise<string> | undefined;
  let renewAt = 0;

  const renew = async (): Promise<string> => {
    const asked = Date.now();
    renewAt = Infinity;
    try {
      const token = await fetchToken();
      // By its length of life and not by its end, since this clock may disagree with the server's.
      const claims = atob((token.split(".")[1] ?? "").replace(/-/g, "+").replace(/_/g, "/"));
      const { iat, exp } = JSON.parse(claims) as { iat: number; exp: number };
      const life = (exp - iat) * 1000;
      renewAt = asked + Math.max(life - MARGIN_MS, life / 2);
      return token;
    } catch (error) {
      renewAt = 0;
      throw error;
    }
  };

  return () => (current && Date.now() < renewAt ? current : (current = renew()));
}
