import { ApiError, type LiveThread, type Message } from "@sidelight/client";
import { type RefObject, useEffect, useLayoutEffect, useRef, useState } from "react";
import { describeError } from "../api";
import { isOpen, useRoute } from "../router";
import { toast } from "../ui/toast";

interface Landing {
  live: LiveThread | undefined;
  /** Those that are drawn. */
  messages: Message[] | undefined;
  scroller: RefObject<HTMLElement | null>;
  hold: (element: Element) => void;
}

/** Goes to the message that the address names after `#`, and flashes it. */
export function useLanding({ live, messages, scroller, hold }: Landing): void {
  // Each navigation makes a new route, so following the same link again lands again.
  const route = useRoute();
  const [target, setTarget] = useState<{ messageId: string }>();
  const landed = useRef(target);

  useEffect(() => {
    const messageId = /^#([\w-]+)$/.exec(location.hash)?.[1];
    if (!live || messageId === undefined || !isOpen(live.id)) return undefined;
    let wanted = true;
    live.reveal(messageId).then(
      () => wanted && setTarget({ messageId }),
      (error: unknown) => wanted && toast(describeFailure(error)),
    );
    return () => {
      wanted = false;
    };
  }, [live, route]);

  useLayoutEffect(() => {
    if (!target || landed.current === target) return;
    const element = scroller.current?.querySelector<HTMLElement>(`[data-message="${target.messageId}"]`);
    if (!element) return;
    landed.current = target;
    hold(element);
    flash(element);
  }, [target, messages, scroller, hold]);
}

/** A reload should no longer go back to the message. */
export function forgetLanding(): void {
  if (location.hash) history.replaceState(null, "", location.pathname + location.search);
}

/** The mark lasts as long as the focus, so it is there too for those who want no motion. */
function flash(element: HTMLElement): void {
  element.blur();
  element.tabIndex = -1;
  element.focus({ preventScroll: true });
  element.dataset.found = "";
  const unmark = (): void => {
    element.removeAttribute("tabindex");
    delete element.dataset.found;
  };
  element.addEventListener("blur", unmark, { once: true });
}

function describeFailure(error: unknown): string {
  return error instanceof ApiError && error.status === 404
    ? "That message is not in this thread."
    : describeError(error);
}
