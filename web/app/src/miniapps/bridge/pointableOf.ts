import type { Readable } from "@sidelight/client";
import type { Pointable } from "../../pointing/pointable";
import { ELEMENT_AT, SELECTION_QUERY } from "./protocol";
import type { Standing } from "./Reception";

const DEADLINE_MS = { [ELEMENT_AT]: 600, [SELECTION_QUERY]: 2000 };

/** Points at whichever document is in the frame. */
export function pointableOf(standing: Readable<Standing>, selection: Pointable["selection"]): Pointable {
  return {
    selection,
    async ask(method, params, signal) {
      const { guest } = standing.get();
      if (!guest) throw new Error("The app is not connected.");
      return guest.request(method, params, AbortSignal.any([signal, AbortSignal.timeout(DEADLINE_MS[method])]));
    },
    offers(method) {
      const hello = standing.get().guest?.hello;
      if (!hello) return "no";
      if (hello.declares.has(method === ELEMENT_AT ? "selection" : "selectionQuery") && hello.version === 3)
        return "yes";
      // Version 2 had first one method and then the other, under one number.
      return hello.version === 2 || method === ELEMENT_AT ? "maybe" : "no";
    },
  };
}
