import { expect, it, vi } from "vitest";
import { createApi } from "../src/api";

function answering(answer: () => Response) {
  const urls: string[] = [];
  const onSignedOut = vi.fn();
  const fetch = async (url: unknown) => (urls.push(String(url)), answer());
  return { api: createApi({ baseUrl: "https://example.com/chat/", fetch, onSignedOut }), urls, onSignedOut };
}

it("keeps under the base, and escapes ids and queries", async () => {
  const { api, urls } = answering(() => Response.json({}));
  await api.revokeAllowance("a/b?c");
  await api.threads({ q: "x&y", cursor: undefined });
  expect(urls).toEqual([
    "https://example.com/chat/api/allowances/a%2Fb%3Fc",
    "https://example.com/chat/api/threads?q=x%26y",
  ]);
});

it("passes on the server's own words, and reports a 401", async () => {
  const error = { code: "unauthorized", message: "Sign in." };
  const { api, onSignedOut } = answering(() => Response.json({ error }, { status: 401 }));
  await expect(api.session()).rejects.toMatchObject({ status: 401, ...error });
  expect(onSignedOut).toHaveBeenCalledOnce();
});

it("explains a proxy's error page and a dead network", async () => {
  const proxy = answering(() => new Response("<h1>Bad gateway</h1>", { status: 502 }));
  await expect(proxy.api.session()).rejects.toMatchObject({ status: 502, code: "unexpected_answer" });
  const dead = answering(() => {
    throw new TypeError("Failed to fetch");
  });
  await expect(dead.api.session()).rejects.toMatchObject({ status: 0, code: "unreachable" });
});
