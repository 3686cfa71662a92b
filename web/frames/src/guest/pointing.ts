/** The frame's side of point and ask, for views and MCP Apps alike. See docs/point-and-ask.md. */

import { watchFields } from "@sidelight/sdk/fields";
import { elementAt, type Item, itemsIn, type Rect, watchSelection } from "@sidelight/sdk/picking";
import { ELEMENT_AT, SELECTION_CHANGED, SELECTION_QUERY } from "../dialect.ts";
import type { Handlers, Params, Peer } from "../rpc.ts";

type Answer<T> = T | undefined | Promise<T | undefined>;

/** A page's own hit test. An answer of `undefined` leaves the question to the usual one. */
export interface HitTest {
  elementAt?(x: number, y: number): Answer<Item | null>;
  itemsIn?(rect: Rect): Answer<Item[]>;
}

declare global {
  interface Window {
    sidelightHitTest?: HitTest;
  }
}

export const pickingRequests: Handlers["requests"] = {
  async [ELEMENT_AT](params) {
    const { x, y } = params as { x: number; y: number };
    const own = await window.sidelightHitTest?.elementAt?.(x, y);
    return plain({ element: own === undefined ? elementAt(x, y) : own });
  },
  async [SELECTION_QUERY](params) {
    const { rect } = params as { rect: Rect };
    return plain({ items: (await window.sidelightHitTest?.itemsIn?.(rect)) ?? itemsIn(rect) });
  },
};

export function preparePointing(peer: Peer): void {
  watchFields();
  watchSelection((selection) => peer.notify(SELECTION_CHANGED, { selection }));
}

/** A page's own items may hold what cannot be posted, such as a function. */
function plain(answer: Params): Params {
  return JSON.parse(JSON.stringify(answer)) as Params;
}
