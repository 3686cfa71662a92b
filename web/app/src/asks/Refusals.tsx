import type { ReactNode } from "react";
import { Button } from "../ui/Button";
import type { Answering } from "./useAnswer";

/** The two ways out of a form or a page to open: to leave it unanswered, and to say no. */
export function Refusals({ answer }: Pick<Answering, "answer">): ReactNode {
  return (
    <>
      <Button aria-keyshortcuts="Escape" title="Close this with no answer" onClick={() => answer({ action: "cancel" })}>
        Cancel<kbd aria-hidden>Esc</kbd>
      </Button>
      <Button title="Answer with a no" onClick={() => answer({ action: "decline" })}>
        Decline
      </Button>
    </>
  );
}
