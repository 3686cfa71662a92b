/** Scroll positions are fractional on zoomed pages. */
const AT_BOTTOM_PX = 2;
/** A reader who scrolls down this far wants the stream, which keeps moving away. */
const NEAR_BOTTOM_PX = 48;
/** What stays in sight above a message that is jumped to, as a share of the viewport. */
const LEAD_IN = 0.2;

/**
 * Follows growing content while the reader is at the bottom, and otherwise holds what they are reading still.
 * The browser's own anchoring is off: it gives up at the very top, where earlier pages arrive, and Safari long lacked it.
 * Elements marked `data-anchor` are the ones that can be held.
 */
export class SteadyScroll {
  readonly #scroller: HTMLElement;
  readonly #onFollowingChange: (following: boolean) => void;
  readonly #resizes = new ResizeObserver(() => this.#onResize());
  readonly #listening = new AbortController();
  #following = true;
  #mayFollow = true;
  #lastTop = 0;
  #anchor: { element: Element; offset: number } | undefined;

  constructor(scroller: HTMLElement, onFollowingChange: (following: boolean) => void) {
    this.#scroller = scroller;
    this.#onFollowingChange = onFollowingChange;
    for (const element of [scroller, ...scroller.children]) this.#resizes.observe(element);
    const { signal } = this.#listening;
    scroller.addEventListener("scroll", () => this.#onScroll(), { signal, passive: true });
    scroller.addEventListener("click", (event) => this.#onClick(event), { signal, capture: true });
    this.toBottom();
  }

  stop(): void {
    this.#resizes.disconnect();
    this.#listening.abort();
  }

  toBottom(): void {
    this.#follow(true);
    this.#moveTo(this.#scroller.scrollHeight);
  }

  /** Brings it into sight, and keeps it there while what is around it loads. */
  hold(element: Element): void {
    this.#follow(false);
    const offset = this.#offsetOf(element);
    this.#anchor = { element, offset };
    this.#moveTo(offset - this.#scroller.clientHeight * LEAD_IN);
    if (this.#distanceToBottom() <= AT_BOTTOM_PX) this.#follow(true);
  }

  allowFollowing(allowed: boolean): void {
    this.#mayFollow = allowed;
    if (!allowed) this.#follow(false);
  }

  #onScroll(): void {
    const moved = this.#scroller.scrollTop - this.#lastTop;
    if (moved === 0) return;
    // The content may have changed since the last resize was reported.
    this.#holdAnchor();
    const distance = this.#distanceToBottom();
    if (distance <= (moved > 0 ? NEAR_BOTTOM_PX : AT_BOTTOM_PX)) this.#follow(true);
    else if (moved < 0) this.#follow(false);
    this.#lastTop = this.#scroller.scrollTop;
    this.#pickAnchor();
  }

  #onResize(): void {
    const scrolledUp = this.#scroller.scrollTop < this.#lastTop && this.#distanceToBottom() > AT_BOTTOM_PX;
    // The reader's scroll may not have been reported yet.
    if (scrolledUp) this.#onScroll();
    this.#holdAnchor();
    if (this.#following || (this.#mayFollow && this.#distanceToBottom() <= AT_BOTTOM_PX)) this.toBottom();
  }

  /** A row that the reader opens must stay under their pointer. */
  #onClick(event: Event): void {
    if (!(event.target instanceof Element) || !event.target.closest('.disclosure-summary[aria-expanded="false"]'))
      return;
    this.#follow(false);
    this.#pickAnchor();
    requestAnimationFrame(() => this.#onResize());
  }

  #holdAnchor(): void {
    if (this.#following || !this.#anchor?.element.isConnected) return;
    const offset = this.#offsetOf(this.#anchor.element);
    const shift = offset - this.#anchor.offset;
    if (Math.abs(shift) < 1) return;
    this.#anchor.offset = offset;
    // If the content shrank, the browser may already have pulled the position up.
    const from = shift < 0 && this.#distanceToBottom() <= AT_BOTTOM_PX ? this.#lastTop : this.#scroller.scrollTop;
    this.#moveTo(from + shift);
  }

  /** The first anchor that reaches into the viewport. */
  #pickAnchor(): void {
    if (this.#following) return;
    const top = this.#scroller.getBoundingClientRect().top;
    // By its group first: to measure inside a group that the browser skips would lay it out.
    const groups = [...(this.#scroller.firstElementChild?.children ?? [])];
    const inSight = groups.slice(firstBelow(groups, top));
    let element: Element | undefined;
    for (const group of inSight) {
      const anchors = [...group.querySelectorAll("[data-anchor]")];
      element = anchors[firstBelow(anchors, top)] ?? element;
      if (element && element.getBoundingClientRect().bottom > top) break;
    }
    this.#anchor = element && { element, offset: this.#offsetOf(element) };
  }

  #offsetOf(element: Element): number {
    return element.getBoundingClientRect().top - this.#scroller.getBoundingClientRect().top + this.#scroller.scrollTop;
  }

  #distanceToBottom(): number {
    return this.#scroller.scrollHeight - this.#scroller.clientHeight - this.#scroller.scrollTop;
  }

  #moveTo(top: number): void {
    this.#scroller.scrollTop = top;
    this.#lastTop = this.#scroller.scrollTop;
  }

  #follow(wanted: boolean): void {
    const following = wanted && this.#mayFollow;
    if (following === this.#following) return;
    this.#following = following;
    this.#onFollowingChange(following);
  }
}

/** The index of the first element that ends below `top`, or else of the last. */
function firstBelow(elements: Element[], top: number): number {
  let [low, high] = [0, elements.length - 1];
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((elements[middle]?.getBoundingClientRect().bottom ?? 0) > top) high = middle;
    else low = middle + 1;
  }
  return low;
}
