// Rate limits, which hold for everyone but the owner.

import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import type { Invitation, Thread } from "../../../client/src/generated/protocol.ts";
import type { Case } from "../case.ts";
import { accepted, type Answer, refusal } from "../http.ts";
import { times } from "../pieces.ts";
import type { Rig } from "../Rig.ts";

const AT_ONCE = 10;
/** Setting up takes some of the allowance of requests. */
const SPARE = 2;

type Ask = (path: string, body?: object) => Promise<Answer & { retryAfter: number }>;
/** Gives each of the senders that work at once its request. */
type Work = (ask: Ask) => Promise<() => ReturnType<Ask>>;

async function signInMember({ server }: Rig): Promise<Ask> {
  const { url } = await server.api<Invitation>("POST", "/api/admin/people", { name: "Finance member" });
  const headers = { origin: server.url, "content-type": "application/json", cookie: "" };
  const send = (path: string, body?: object): Promise<Response> =>
    fetch(server.url + path, { headers, ...(body && { method: "POST", body: JSON.stringify(body) }) });
  const welcome = await send("/api/login/invitation", { code: new URL(url).hash.slice(1) });
  headers.cookie = welcome.headers.get("set-cookie")?.split(";")[0] ?? "";
  return async (path, body) => {
    const response = await send(path, body);
    const retryAfter = Number(response.headers.get("retry-after"));
    return { status: response.status, body: await response.text(), retryAfter };
  };
}

function paced(limit: Case["limit"], spare: number, work: Work): Case {
  async function burst(rig: Rig, count: number): Promise<[Awaited<ReturnType<Ask>>[], () => ReturnType<Ask>]> {
    const ask = await signInMember(rig);
    const answers: Awaited<ReturnType<Ask>>[] = [];
    const requests = await Promise.all(times(AT_ONCE, () => work(ask)));
    let left = count;
    await Promise.all(
      requests.map(async (request) => {
        while (left-- > 0) answers.push(await request());
      }),
    );
    return [answers, await work(ask)];
  }
  return {
    limit,
    way: "member, 10 times",
    seconds: 30,
    under: async (rig, most) => (await burst(rig, most - spare))[0].forEach(accepted),
    async over(rig, most) {
      const start = performance.now();
      const [answers, again] = await burst(rig, 10 * most);
      const refused = answers.filter(({ status }) => status === 429);
      const allowed = most * (1 + (performance.now() - start) / 60_000);
      assert.ok(answers.length - refused.length <= allowed, `Only ${refused.length} were refused.`);
      const last = refused.at(-1);
      assert.ok(last);
      await sleep(last.retryAfter * 1000);
      accepted(await again());
      return refusal(last);
    },
  };
}

export const OF_PACE: Case[] = [
  paced("requestsPerMinute", SPARE, (ask) => Promise.resolve(() => ask("/api/threads"))),
  paced("messagesPerMinute", 0, async (ask) => {
    const { id } = accepted<Thread>(await ask("/api/threads", {}));
    return () => ask(`/api/threads/${id}/messages`, { text: "Hello" });
  }),
];
